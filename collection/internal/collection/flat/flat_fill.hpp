#pragma once

#include <rubble/mesh.hpp>

#include "collection/geometry.hpp"
#include "collection/lists.hpp"

namespace rubble::cutting {

/// Triangulates loops of points that lie in about one plane. Seen from where `normal` points,
/// outlines run anticlockwise and holes clockwise. The triangles index `loops.items`, and have
/// exactly the loops for their border. Ones lower than `tolerance` are avoided.
std::vector<Triangle> fill_flat(std::span<const Vec3d> points, const Lists& loops, Vec3d normal,
                                double tolerance);

}  // namespace rubble::cutting
