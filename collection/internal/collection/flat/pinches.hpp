// Where a solid touches itself, a cut face's loops touch, or cross by a hair.
#pragma once

#include <rubble/mesh.hpp>
#include <span>
#include <vector>

#include "collection/flat/plane.hpp"

namespace rubble::cutting {

/// Makes points equal that are within `reach` of each other, so that such loops only touch.
void gather_close_points(std::span<PlanePoint> points, double reach);

/// Parts a ring wherever two of its lobes meet at a point, and returns a node of each lobe. Appends
/// the empty triangles that keep the border whole.
std::vector<uint32_t> split_at_pinches(std::span<RingNode> nodes, uint32_t ring,
                                       std::vector<Triangle>& triangles);

}  // namespace rubble::cutting
