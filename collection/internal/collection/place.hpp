#pragma once

#include <rubble/collection.hpp>

namespace rubble {

/// Moves everything rigidly. The pieces' own frames stay parallel to the collection's.
void place(CollectionData& data, const Transform& pose);

}  // namespace rubble
