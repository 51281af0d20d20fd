// Mends how triangles connect, without changing the shape.
#pragma once

#include "repair/workpiece.hpp"

namespace rubble::cutting {

/// Joins open edges that lie together but for a hairline, or whose vertices do not match. Returns
/// how many open edges that closed.
uint32_t stitch_cracks(Workpiece& work);

/// The sets of triangles that have the same three vertices, in any order.
Lists find_copies(const Surface& surface);

/// Keeps one triangle of each such set. Returns how many it removed.
uint32_t remove_copies(Workpiece& work);

}  // namespace rubble::cutting
