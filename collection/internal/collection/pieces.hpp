#pragma once

#include <rubble/collection.hpp>

namespace rubble::cutting {

/// Adds a copy of a piece, with its hulls. It must have the attributes that the others have.
void append_piece(const CollectionData& from, uint32_t piece, CollectionData& to);

}  // namespace rubble::cutting
