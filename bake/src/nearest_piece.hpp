#pragma once

#include <cstdint>
#include <rubble/collection.hpp>

namespace rubble::baking {

/// The piece whose hulls hold a point in the collection's frame, else the one with the nearest.
uint32_t nearest_piece(const Collection& collection, Vec3 point);

}  // namespace rubble::baking
