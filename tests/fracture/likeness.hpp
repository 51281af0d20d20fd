// Whether a collection looks like the mesh that it came from.
#pragma once

#include <rubble/collection.hpp>

namespace rubble::test {

/// Those of `count` points, spread by area, from which some ray leaves the front and gets away.
std::vector<Vec3d> visible_points(const Mesh& mesh, uint32_t count);

/// The share of the points that are within `distance` of a piece's outer surface.
double share_near(std::span<const Vec3d> points, const Collection& collection, double distance);

}  // namespace rubble::test
