#pragma once

#include <cstdint>
#include <rubble/mesh.hpp>
#include <span>

namespace rubble::importing {

/// Appends the n - 2 triangles of a polygon of n corners, which index mesh.positions. Whatever its
/// shape, their outline is the polygon's, so a closed surface stays closed. Unless the polygon
/// crosses itself, they do not overlap.
void add_polygon(Mesh& mesh, std::span<const uint32_t> corners);

}  // namespace rubble::importing
