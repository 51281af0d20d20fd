// One triangle, with what every test against it needs.
#pragma once

#include <algorithm>
#include <array>
#include <rubble/math.hpp>
#include <utility>

namespace rubble::collision {

/// Anticlockwise from the front, which is a height field's top.
using Corners = std::array<Vec3, 3>;

inline Bounds bounds_of(const Corners& corners) {
  return {min(min(corners[0], corners[1]), corners[2]),
          max(max(corners[0], corners[1]), corners[2])};
}

struct Facet {
  Corners corners;
  Vec3 normal;      ///< Of the front. Zero if the triangle is too thin to have one.
  float width = 0;  ///< Across its longest edge.

  static Facet of(const Corners& corners) {
    constexpr double kThinnest = 1e-7;  // Of its length: the rounding of its corners.
    const Vec3d a(corners[0]), ab = Vec3d(corners[1]) - a, ac = Vec3d(corners[2]) - a;
    const Vec3d across = cross(ab, ac);
    const double area = length(across),
                 longest =
                     std::max({length_squared(ab), length_squared(ac), length_squared(ac - ab)});
    if (!(area > kThinnest * longest)) return {corners, {}};
    return {corners, Vec3(across * (1 / area)), float(area) / std::sqrt(float(longest))};
  }

  bool is_degenerate() const { return normal == Vec3{}; }
  void flip() {
    std::swap(corners[1], corners[2]);
    normal = -normal;
  }

  /// From corner `i` to the next.
  Vec3 edge(int i) const { return corners[(i + 1) % 3] - corners[i]; }
  /// In the plane, out through an edge, and as long as that edge.
  Vec3 outward(int i) const { return cross(edge(i), normal); }
  float height_of(Vec3 point) const { return dot(normal, point - corners[0]); }
  /// How far it reaches along a direction.
  float extent(Vec3 direction) const {
    return std::max(
        {dot(direction, corners[0]), dot(direction, corners[1]), dot(direction, corners[2])});
  }
  /// Whether a point is straight over or under it, or within `slack` of that.
  bool covers(Vec3 point, float slack) const {
    for (int i = 0; i < 3; ++i) {
      const Vec3 out = outward(i);
      const float beyond = dot(point - corners[i], out);
      if (beyond > 0 && beyond * beyond >= slack * slack * length_squared(out)) return false;
    }
    // Beyond a sharp corner, a point can be near the lines of both edges and far from either.
    const Bounds box = bounds_of(corners);
    const Vec3 foot = point - normal * height_of(point);
    return box.grown(slack + 1e-6f * length(box.size())).contains({foot, foot});
  }
};

/// From the nearest point of a triangle to `point`. In doubles, as a level's triangles can be a
/// million times the size of what lies on them.
inline Vec3d offset_from(const Corners& corners, Vec3d point) {
  const std::array<Vec3d, 3> at{Vec3d(corners[0]), Vec3d(corners[1]), Vec3d(corners[2])};
  const Vec3d across = cross(at[1] - at[0], at[2] - at[0]);
  Vec3d nearest;
  double least = -1;
  for (int i = 0; i < 3; ++i) {
    const Vec3d edge = at[(i + 1) % 3] - at[i], from_tail = point - at[i];
    if (dot(from_tail, cross(edge, across)) < 0 || edge == Vec3d{}) continue;
    const Vec3d offset =
        from_tail - edge * std::clamp(dot(from_tail, edge) / length_squared(edge), 0.0, 1.0);
    if (least >= 0 && length_squared(offset) >= least) continue;
    least = length_squared(offset);
    nearest = offset;
  }
  if (least >= 0) return nearest;
  if (across == Vec3d{}) return point - at[0];
  return across * (dot(point - at[0], across) / length_squared(across));
}

}  // namespace rubble::collision
