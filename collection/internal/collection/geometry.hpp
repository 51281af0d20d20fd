// Geometry in doubles that several stages share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>
#include <rubble/math.hpp>
#include <string>

namespace rubble::cutting {

inline double largest(Vec3d v) { return std::max({v.x, v.y, v.z}); }
inline int largest_axis(Vec3d v) { return v.x == largest(v) ? 0 : v.y == largest(v) ? 1 : 2; }

/// Directions in a plane: one level and one downhill, as an image's axes are on a wall.
inline std::array<Vec3d, 2> axes_across(Vec3d normal) {
  const Vec3d up = std::abs(normal.y) < 0.99 ? Vec3d{0, 1, 0} : Vec3d{0, 0, -1};
  const Vec3d right = normalized(cross(up, normal));
  return {right, cross(right, normal)};
}

/// Bounds in doubles. Empty unless set.
struct Extent {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Vec3d low{kFar, kFar, kFar}, high{-kFar, -kFar, -kFar};

  void add(Vec3d point) { *this = {min(low, point), max(high, point)}; }
  void add(const Extent& other) { *this = {min(low, other.low), max(high, other.high)}; }
  Extent grown(double by) const { return {low - Vec3d{by, by, by}, high + Vec3d{by, by, by}}; }
  bool overlaps(const Extent& b) const {
    return low.x <= b.high.x && b.low.x <= high.x && low.y <= b.high.y && b.low.y <= high.y &&
           low.z <= b.high.z && b.low.z <= high.z;
  }
  Vec3d center() const { return (low + high) * 0.5; }
  Vec3d size() const { return high - low; }
  bool contains(Vec3d p) const { return min(low, p) == low && max(high, p) == high; }
};

inline Extent extent_of(const std::array<Vec3d, 3>& corners) {
  const auto& [a, b, c] = corners;
  return {min(a, min(b, c)), max(a, max(b, c))};
}

/// Grows from 0 to 4 as a direction, which is not zero, turns anticlockwise from the x axis.
inline double quarter_turns(double x, double y) {
  const double share = x / (std::abs(x) + std::abs(y));
  return y >= 0 ? 1 - share : 3 + share;
}

/// Where a line along an axis passes through a triangle.
struct Hit {
  int sign = 0;      ///< 1 where it leaves the solid, -1 where it enters, 0 if it misses.
  double depth = 0;  ///< The coordinate along the axis.
};

/// A line through an edge or a vertex hits as if it lay a little to one side, which is the same
/// side for every triangle.
inline Hit hit_along(int axis, Vec3d through, Vec3d a, Vec3d b, Vec3d c) {
  const int u = (axis + 1) % 3, v = (axis + 2) % 3;
  const auto area = [&](Vec3d p, Vec3d q) {
    return (p[u] - through[u]) * (q[v] - through[v]) - (p[v] - through[v]) * (q[u] - through[u]);
  };
  const auto winding = [&](Vec3d p, Vec3d q) {
    const int rise = int(q[v] > through[v]) - int(p[v] > through[v]);
    return rise * area(p, q) > 0 ? rise : 0;
  };
  const int sign = winding(a, b) + winding(b, c) + winding(c, a);
  if (sign == 0) return {};
  const Vec3d weights = abs(Vec3d{area(b, c), area(c, a), area(a, b)});
  return {sign, dot(weights, {a[axis], b[axis], c[axis]}) / (weights.x + weights.y + weights.z)};
}

/// A triangle's share of its closed surface's winding number about a point.
inline int winding_about(Vec3d point, Vec3d a, Vec3d b, Vec3d c) {
  const Hit hit = hit_along(0, point, a, b, c);
  return hit.depth > point.x ? hit.sign : 0;
}

/// For messages.
inline std::string to_text(Vec3d p) {
  char text[64];
  std::snprintf(text, sizeof text, "(%.6g, %.6g, %.6g)", p.x + 0.0, p.y + 0.0, p.z + 0.0);
  return text;
}

/// "1 edge" or "2 edges".
inline std::string counted(size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace rubble::cutting
