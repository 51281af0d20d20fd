// Distances from triangles to convex shapes, found the slow way: nothing here knows of features.
#pragma once

#include <vector>

#include "collision/geometry.hpp"
#include "stage.hpp"

namespace rubble::test {

inline constexpr int kConvexKinds = 5;

/// No further than `radius` from its origin.
inline Shape random_convex(Random& random, int kind, float radius) {
  const auto share = [&](float least, float most) {
    return radius * float(random.between(least, most));
  };
  switch (kind % kConvexKinds) {
    case 0: return Sphere{radius};
    case 1: return Box{{share(0.6f, 1.15f), share(0.6f, 1.15f), share(0.6f, 1.15f)}};
    case 2: return random_rock(random, radius);
    case 3: return Capsule{share(0.25f, 0.5f), radius};
    default: return TaperedCapsule{share(0.35f, 0.5f), share(0.15f, 0.3f), radius};
  }
}

/// A shape as the convex hull of some balls.
struct Ball {
  Vec3d center;
  double radius;
};
using Balls = std::vector<Ball>;

inline Balls balls_of(const collision::Geometry& geometry, const collision::Frame& frame) {
  using Kind = collision::Geometry::Kind;
  if (geometry.kind == Kind::Sphere) return {{Vec3d(frame.position), geometry.radius}};
  Balls balls;
  for (uint32_t i = 0; geometry.kind == Kind::Rod && i < 2; ++i)
    balls.push_back({Vec3d(frame * geometry.rod.ends[i]), geometry.rod.radii[i]});
  for (uint32_t i = 0; i < geometry.hull.vertex_count(); ++i)
    balls.push_back({Vec3d(frame * geometry.hull.vertices()[i]), 0});
  return balls;
}

/// Of all the offsets from a point of the triangle to one of the body, the least along a unit axis.
inline Vec3d least_offset(Vec3d axis, const collision::Corners& triangle, const Balls& body) {
  const auto height = [&](const Ball& ball) { return dot(ball.center, axis) - ball.radius; };
  const Ball low = std::ranges::min(body, {}, height);
  const Vec3 top = std::ranges::max(triangle, {}, [&](Vec3 p) { return dot(Vec3d(p), axis); });
  return low.center - axis * low.radius - Vec3d(top);
}

inline double gap_along(Vec3d axis, const collision::Corners& triangle, const Balls& body) {
  return dot(axis, least_offset(axis, triangle, body));
}

/// Zero where they overlap. It walks through the set of offsets towards zero (Gilbert, 1966), and
/// each time moves to the nearest point of a triangle of those that it has seen.
inline double distance_between(const collision::Corners& triangle, const Balls& body) {
  Vec3d nearest = least_offset({0, 1, 0}, triangle, body);
  std::vector<Vec3d> seen{nearest};
  const auto move_along = [&](Vec3d a, Vec3d b) {
    if (a == b) return;
    const Vec3d p = a + (b - a) * std::clamp(-dot(a, b - a) / length_squared(b - a), 0.0, 1.0);
    if (length_squared(p) < length_squared(nearest)) nearest = p;
  };
  double widest = 0;
  for (int round = 0; round < 100 && length(nearest) > 1e-6; ++round) {
    const Vec3d axis = normalized(nearest), next = least_offset(axis, triangle, body);
    widest = std::max(widest, dot(axis, next));
    if (widest > length(nearest) - 1e-6) break;
    const Vec3d from = nearest;
    move_along(from, next);
    for (const Vec3d other : seen) {
      move_along(other, next);
      const Vec3d normal = normalized(cross(next - from, other - from));
      const Vec3d p = normal * dot(normal, from);
      if (dot(cross(next - from, p - from), normal) > 0 &&
          dot(cross(other - next, p - next), normal) > 0 &&
          dot(cross(from - other, p - other), normal) > 0 && length(p) < length(nearest))
        nearest = p;
    }
    seen.push_back(next);
  }
  return widest;
}

}  // namespace rubble::test
