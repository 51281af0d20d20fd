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

/// The point of a triangle that is nearest to zero.
inline Vec3d nearest_to_zero(const std::array<Vec3d, 3>& t) {
  const Vec3d normal = normalized(cross(t[1] - t[0], t[2] - t[0]));
  Vec3d nearest = t[0];
  bool inside = true;
  for (int i = 0; i < 3; ++i) {
    const Vec3d tail = t[i], edge = t[(i + 1) % 3] - tail;
    inside &= dot(cross(edge, -tail), normal) > 0;
    if (edge == Vec3d{}) continue;
    const Vec3d p = tail + edge * std::clamp(-dot(tail, edge) / length_squared(edge), 0.0, 1.0);
    if (length(p) < length(nearest)) nearest = p;
  }
  return inside ? normal * dot(normal, t[0]) : nearest;
}

/// Zero where they overlap. A triangle of offsets walks towards zero, a corner at a time (Gilbert,
/// Johnson and Keerthi, 1988).
inline double distance_between(const collision::Corners& triangle, const Balls& body) {
  Vec3d nearest = least_offset({0, 1, 0}, triangle, body);
  std::array<Vec3d, 3> walker{nearest, nearest, nearest};
  double widest = 0;
  for (int round = 0; round < 100 && length(nearest) > widest + 1e-7; ++round) {
    const Vec3d axis = normalized(nearest), next = least_offset(axis, triangle, body);
    widest = std::max(widest, dot(axis, next));
    const std::array<Vec3d, 3> before = walker;
    for (int corner = 0; corner < 3; ++corner) {
      std::array<Vec3d, 3> tried = before;
      tried[corner] = next;
      if (length(nearest_to_zero(tried)) >= length(nearest)) continue;
      walker = tried;
      nearest = nearest_to_zero(tried);
    }
  }
  return widest;
}

}  // namespace rubble::test
