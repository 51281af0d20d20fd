// A reference for queries: shapes as bare triangles, each measured against each.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <rubble/shape.hpp>
#include <vector>

#include "support/catch.hpp"

namespace rubble::test {

/// Everything within `radius` of some triangles, which may be mere lines or points.
class Soup {
 public:
  using Corners = std::array<Vec3d, 3>;

  /// Not for a plane, a tapered capsule or a compound.
  Soup(const Shape& shape, const Transform& pose) {
    const auto* sphere = std::get_if<Sphere>(&shape);
    const auto* capsule = std::get_if<Capsule>(&shape);
    if (sphere || capsule) {
      const Vec3 half{0, capsule ? capsule->length / 2 : 0, 0};
      radius_ = capsule ? capsule->radius : sphere->radius;
      triangles_.push_back({Vec3d(pose * half), Vec3d(pose * -half), Vec3d(pose * -half)});
    } else {
      const Mesh mesh = must(to_mesh(shape));
      filled_ = std::holds_alternative<Box>(shape) || std::holds_alternative<Convex>(shape);
      const auto at = [&](uint32_t vertex) { return Vec3d(pose * mesh.positions[vertex]); };
      for (const auto [a, b, c] : mesh.triangles) triangles_.push_back({at(a), at(b), at(c)});
    }
    center_ = Vec3d(pose.position);
    for (const Corners& triangle : triangles_)
      for (const Vec3d corner : triangle)
        reach_ = std::max(reach_, length(corner - center_) + radius_);
  }

  /// To `other`, moved by `shift`. Zero or less if they overlap, and too little if they are far.
  double distance_to(const Soup& other, Vec3d shift = {}) const {
    const double far = length(other.center_ + shift - center_) - reach_ - other.reach_;
    if (far > 0.1) return far;
    if (holds(other.triangles_[0][0] + shift) || other.holds(triangles_[0][0] - shift)) return -1;
    double least = 1e30;
    for (const Corners& theirs : other.triangles_) {
      const Corners moved{theirs[0] + shift, theirs[1] + shift, theirs[2] + shift};
      for (const Corners& mine : triangles_) {
        if (length(mine[0] - moved[0]) - span_of(mine) - span_of(moved) > least) continue;
        least = std::min({least, from_edges(mine, moved), from_edges(moved, mine)});
      }
    }
    return least - radius_ - other.radius_;
  }

  /// How far `other` can go along `direction` before it is within `skin`.
  std::optional<double> free_path(const Soup& other, Vec3d direction, double limit,
                                  double skin) const {
    for (double travel = 0; travel <= limit;) {
      const double room = distance_to(other, direction * travel);
      if (room <= skin) return travel;
      travel += room;
    }
    return std::nullopt;
  }

 private:
  static double span_of(const Corners& t) {
    return std::max(length(t[1] - t[0]), length(t[2] - t[0]));
  }

  bool holds(Vec3d point) const {
    return filled_ && std::ranges::all_of(triangles_, [&](const Corners& t) {
             return dot(cross(t[1] - t[0], t[2] - t[0]), point - t[0]) <= 0;
           });
  }

  static double to_segment(Vec3d point, Vec3d a, Vec3d b) {
    const double along = a == b ? 0 : dot(point - a, b - a) / length_squared(b - a);
    return length(point - a - (b - a) * std::clamp(along, 0.0, 1.0));
  }

  static bool is_over(Vec3d point, const Corners& t, Vec3d normal) {
    for (int i = 0; i < 3; ++i)
      if (dot(cross(t[(i + 1) % 3] - t[i], point - t[i]), normal) <= 0) return false;
    return true;
  }

  /// From the edges of `edged` to all of `whole`.
  static double from_edges(const Corners& edged, const Corners& whole) {
    const Vec3d normal = normalized(cross(whole[1] - whole[0], whole[2] - whole[0]));
    double least = 1e30;
    for (int i = 0; i < 3; ++i) {
      const Vec3d p = edged[i], q = edged[(i + 1) % 3];
      const double p_height = dot(p - whole[0], normal), q_height = dot(q - whole[0], normal);
      if (is_over(p, whole, normal)) least = std::min(least, std::abs(p_height));
      if (p_height * q_height < 0 &&
          is_over(p + (q - p) * (p_height / (p_height - q_height)), whole, normal))
        return 0;
      for (int j = 0; j < 3; ++j) {
        const Vec3d a = whole[j], b = whole[(j + 1) % 3];
        least = std::min(least, to_segment(p, a, b));
        const Vec3d across = cross(cross(q - p, b - a), b - a);
        if (dot(q - p, across) == 0) continue;
        const double along = std::clamp(dot(a - p, across) / dot(q - p, across), 0.0, 1.0);
        least = std::min(least, to_segment(p + (q - p) * along, a, b));
      }
    }
    return least;
  }

  std::vector<Corners> triangles_;
  double radius_ = 0, reach_ = 0;
  Vec3d center_;
  bool filled_ = false;
};

}  // namespace rubble::test
