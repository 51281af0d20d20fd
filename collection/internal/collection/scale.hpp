#pragma once

#include <rubble/collection.hpp>

namespace rubble {

/// A copy stretched about the collection's origin. A negative factor mirrors; zero is an error.
Result<Collection> scaled(const Collection& collection, Vec3 factors);

}  // namespace rubble
