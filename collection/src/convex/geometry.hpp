// Small things that the files of this folder share.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "collection/polyhedron.hpp"

namespace rubble::convex {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

using Corners = std::array<Vec3d, 3>;

/// The points whose height is negative.
struct HalfSpace {
  Vec3d normal;  ///< Outward, of unit length.
  double offset = 0;

  static HalfSpace through(Vec3d point, Vec3d normal) { return {normal, dot(normal, point)}; }
  double height(Vec3d point) const { return dot(normal, point) - offset; }
  HalfSpace opposite() const { return {-normal, -offset}; }
};

inline int longest_axis(Vec3d size) {
  return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/// The greatest dot(direction, vertex).
inline double support(const Polyhedron& hull, Vec3d direction) {
  double greatest = -kInfinity;
  for (const Vec3 vertex : hull.vertices)
    greatest = std::max(greatest, dot(direction, Vec3d(vertex)));
  return greatest;
}

/// How far a hull extends out of a half-space.
inline double reach(const Polyhedron& hull, const HalfSpace& space) {
  return support(hull, space.normal) - space.offset;
}

inline Bounds bounds_of(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  return bounds;
}

inline Bounds moved(const Bounds& box, Vec3d shift) {
  return {Vec3(Vec3d(box.low) + shift), Vec3(Vec3d(box.high) + shift)};
}

inline std::vector<Corners> triangles_of(const Polyhedron& hull) {
  std::vector<Corners> triangles;
  triangles.reserve(2 * hull.vertices.size());
  for (const Polyhedron::Face& face : hull.faces) {
    const auto at = [&](uint32_t i) {
      return Vec3d(hull.vertices[hull.corners[face.corners.first + i]]);
    };
    for (uint32_t i = 2; i < face.corners.count; ++i)
      triangles.push_back({at(0), at(i - 1), at(i)});
  }
  return triangles;
}

}  // namespace rubble::convex
