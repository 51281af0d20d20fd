// A rod is the convex hull of two balls, and so the union of all the balls between them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <rubble/math.hpp>
#include <span>

namespace rubble::collision {

/// A capsule of either kind. Neither end's ball is inside the other. A place `along` it is from 0
/// at the first end to 1 at the second.
struct Rod {
  std::array<Vec3, 2> ends;
  std::array<float, 2> radii;

  static Rod segment(Vec3 tail, Vec3 head) { return {{tail, head}, {0, 0}}; }

  Vec3 axis() const { return ends[1] - ends[0]; }
  Vec3 center_at(float along) const { return ends[0] + axis() * along; }
  float radius_at(float along) const { return radii[0] + (radii[1] - radii[0]) * along; }
  /// The point of one ball that is furthest in a unit direction.
  Vec3 surface_at(float along, Vec3 direction) const {
    return center_at(along) + direction * radius_at(along);
  }
  /// How far it reaches in a unit direction.
  float extent(Vec3 direction) const {
    return std::max(dot(ends[0], direction) + radii[0], dot(ends[1], direction) + radii[1]);
  }
  /// By a Transform, a Frame or a matrix.
  template <class Pose>
  Rod placed(const Pose& pose) const {
    return {{pose * ends[0], pose * ends[1]}, radii};
  }
};

/// The ball of a rod whose surface is nearest to something, or deepest in it.
struct NearestBall {
  float along;
  Vec3 normal;     ///< Of unit length, out of the rod.
  float distance;  ///< Negative where they overlap.
};

NearestBall nearest_ball(const Rod& rod, Vec3 point);
/// `other` may be a segment. `distance` is their separation along `normal`, and no axis has more.
NearestBall nearest_ball(const Rod& rod, const Rod& other);

/// Between two rods, along a unit `normal` from the first to the second.
inline float gap_along(Vec3 normal, const Rod& a, const Rod& b) {
  return -b.extent(-normal) - a.extent(normal);
}

/// The normals out of `rod` that are square to the sides of both: two, or none if the rods are
/// parallel or taper too fast. With faces' normals, these are the axes to try in a deep overlap.
struct CrossingNormals {
  CrossingNormals(const Rod& rod, const Rod& other);
  std::span<const Vec3> all() const { return {normals.data(), count}; }

  std::array<Vec3, 2> normals;
  uint32_t count = 0;
};

}  // namespace rubble::collision
