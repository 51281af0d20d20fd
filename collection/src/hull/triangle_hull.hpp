// The first half of convex_hull: an exact hull of triangles.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <rubble/math.hpp>
#include <span>
#include <vector>

namespace rubble::hulls {

/// Points are rounded to whole numbers that differ by no more than this. Their cross products are
/// then exact in doubles, and the grid is still finer than a float.
constexpr double kGridSize = 0x1p26;

constexpr uint32_t kNone = ~0u;

/// A side of a triangle: 4 × the triangle + the corner that it starts from.
using Edge = uint32_t;
constexpr Edge edge_of(uint32_t triangle, uint32_t corner) { return 4 * triangle + corner; }
constexpr uint32_t triangle_of(Edge edge) { return edge / 4; }
constexpr Edge next(Edge edge) { return edge % 4 == 2 ? edge - 2 : edge + 1; }

struct HullTriangle {
  std::array<uint32_t, 3> corners;
  std::array<Edge, 3> twins;
  Vec3d origin;           ///< The first corner.
  Vec3d normal;           ///< Exact, and twice as long as the area.
  double inverse_length;  ///< Of `normal`.
  bool alive = true;

  // The points that are further above this triangle than above its siblings.
  uint32_t first_outside = kNone, furthest = kNone;
  double furthest_height = 0;

  /// How far a grid point is above the plane. The sign is exact.
  double height(Vec3d point) const {
    const Vec3d offset = point - origin;
    double volume = dot(normal, offset);
    // Rounding is below 2^28. A result that it could have turned is small enough to survive
    // integer arithmetic that wraps around.
    if (std::abs(volume) < 0x1p32) [[unlikely]] {
      const auto wrapping = [](Vec3d v) { return Vector3<uint64_t>(Vector3<int64_t>(v)); };
      volume = double(int64_t(dot(wrapping(normal), wrapping(offset))));
    }
    return volume * inverse_length;
  }
};

struct TriangleHull {
  std::span<const Vec3d> points;
  std::vector<HullTriangle> triangles;  ///< With the dead ones that were replaced on the way.

  uint32_t start(Edge edge) const { return triangles[edge / 4].corners[edge % 4]; }
  Edge twin(Edge edge) const { return triangles[edge / 4].twins[edge % 4]; }
};

/// Grows a tetrahedron of grid points, which must have a volume, by the furthest point each time
/// (Quickhull: Barber, Dobkin and Huhdanpaa, 1996). A point within `weld` of a vertex is left out.
TriangleHull triangle_hull(std::span<const Vec3d> points, std::array<uint32_t, 4> tetrahedron,
                           uint32_t max_vertices, double weld);

}  // namespace rubble::hulls
