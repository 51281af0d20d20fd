// Convex hulls.
#pragma once

#include <cstdint>
#include <optional>
#include <rubble/collection.hpp>
#include <rubble/math.hpp>
#include <span>
#include <vector>

namespace rubble {

/// A closed convex solid. Every edge is in exactly two faces, and every vertex in at least three.
struct Polyhedron {
  struct Face {
    Vec3 normal;   ///< Outward, of unit length.
    float offset;  ///< The greatest dot(normal, vertex).
    Range corners;
  };

  std::vector<Vec3> vertices;
  std::vector<Face> faces;
  std::vector<uint32_t> corners;  ///< Each face's vertices, anticlockwise seen from outside.
};

/// The hull of at most `max_vertices` of the points, chosen to lose the least: it never grows.
/// Faces that are flat together within rounding are merged. None if the points are flat.
std::optional<Polyhedron> convex_hull(std::span<const Vec3> points, uint32_t max_vertices);

}  // namespace rubble
