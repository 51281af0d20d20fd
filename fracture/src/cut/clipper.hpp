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
  size_t find_reaching(const std::array<GridPoint, 3>& triangle, uint32_t cell);
  std::span<const Side> cut_off(std::span<const Side> ring, const Line& border, uint32_t cell);

  const Voronoi& voronoi_;
  std::array<std::vector<Side>, 2> rings_;  // A cut reads one and writes the other.
  std::vector<uint32_t> reaching_;
  std::vector<int> inside_;
};

}  // namespace rubble::cutting
