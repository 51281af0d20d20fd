// The second half of convex_hull: from triangles to polygons.
#pragma once

#include "collection/polyhedron.hpp"
#include "hull/triangle_hull.hpp"

namespace rubble::hulls {

struct Merged {
  Polyhedron polyhedron;
  /// False if a face or an edge is convex on the grid alone, being thinner than its step.
  bool convex;
};

/// Merges triangles that lie within `tolerance` of a larger one's plane, in grid units, wherever
/// that leaves a sound polyhedron. `positions` are the points as they were before rounding.
Merged merge_faces(const TriangleHull& hull, std::span<const Vec3> positions, double tolerance);

}  // namespace rubble::hulls
