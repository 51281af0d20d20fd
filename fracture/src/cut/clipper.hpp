#pragma once

#include "cut/exact.hpp"
#include "cut/voronoi.hpp"

namespace rubble::cutting {

/// Finds the convex polygon that one cell owns of one triangle.
class Clipper {
 public:
  /// A side of the polygon, and the corner at which it starts.
  struct Side {
    Line line;
    uint32_t edge = kNone;  ///< Which of the triangle's edges it is; kNone for a border.
    Vec3d start;            ///< Homogeneous barycentric coordinates, rounded.
    Vec3d error;            ///< Bounds the rounding of a dot product with `start`.
  };

  explicit Clipper(const Voronoi& voronoi) : voronoi_(voronoi) {}

  /// Anticlockwise, and valid until the next call. The cell must own some of the triangle.
  std::span<const Side> clip(const std::array<GridPoint, 3>& triangle, uint32_t cell);

 private:
  void cut_off(const Line& border, uint32_t cell);

  const Voronoi& voronoi_;
  std::vector<Side> ring_, spare_;
  std::vector<uint8_t> inside_;
};

}  // namespace rubble::cutting
