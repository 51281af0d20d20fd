// How far one surface strays from a solid.
#pragma once

#include "collection/box_tree.hpp"
#include "collection/decomposition.hpp"
#include "convex/geometry.hpp"

namespace rubble::convex {

std::vector<Corners> triangles_of(const SolidView& solid);

/// A point of a surface, outside a solid.
struct Stray {
  double distance = 0;
  Vec3d point;
  Vec3d normal;  ///< Of the surface.
};

/// The solid is wherever its triangles' winding number is not zero.
class SolidDistance {
 public:
  static constexpr double kMargin = 1.1;

  explicit SolidDistance(std::vector<Corners> triangles);

  /// If the result is at most `floor`, which must be above 0, no point of `surface` is further than
  /// kMargin × `floor`. Otherwise none is further than `slack` × the result.
  Stray furthest(std::span<const Corners> surface, double floor, double slack = kMargin) const;

 private:
  /// `triangle` brings a guess, and takes the nearest, or the first that is `near_enough`.
  double to_surface(Vec3d point, double near_enough, uint32_t& triangle) const;
  bool contains(Vec3d point) const;

  std::vector<Corners> triangles_;
  cutting::BoxTree tree_;
};

}  // namespace rubble::convex
