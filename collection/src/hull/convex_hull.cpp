#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "collection/polyhedron.hpp"
#include "hull/merge_faces.hpp"
#include "hull/triangle_hull.hpp"

namespace rubble {
namespace hulls {
namespace {

/// How far rounding to floats can move a point off a plane through three others, as a share of
/// the largest coordinate.
constexpr double kRounding = 4e-7;
/// Faces merge within this share of the diagonal, but never within more than this of the thickness.
constexpr double kMergeOfDiagonal = 2e-5, kMergeOfThickness = 0.01;

double largest(Vec3d v) { return std::max({v.x, v.y, v.z}); }

bool precedes(Vec3 a, Vec3 b) { return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z); }

/// A large tetrahedron among some points, and their box.
struct Seed {
  std::array<uint32_t, 4> corners;
  double thickness;
  Vec3d low, high;
};

/// Ties go to a corner of the points that tie.
template <class Score>
uint32_t best_point(std::span<const Vec3> points, const Score& score) {
  uint32_t best = 0;
  double greatest = score(Vec3d(points[0]));
  for (uint32_t i = 1; i < points.size(); ++i) {
    const double value = score(Vec3d(points[i]));
    if (value < greatest || (value == greatest && !precedes(points[best], points[i]))) continue;
    greatest = value;
    best = i;
  }
  return best;
}

/// A tetrahedron's least height, or 0 if rounding could explain it. The same in any order.
double thickness_of(std::array<Vec3, 4> corners) {
  std::sort(corners.begin(), corners.end(), precedes);
  const Vec3d origin(corners[0]);
  const Vec3d a = Vec3d(corners[1]) - origin, b = Vec3d(corners[2]) - origin,
              c = Vec3d(corners[3]) - origin;
  const double base =
      std::sqrt(std::max({length_squared(cross(a, b)), length_squared(cross(b, c)),
                          length_squared(cross(c, a)), length_squared(cross(b - a, c - a))}));
  double magnitude = 0;
  for (const Vec3 corner : corners) magnitude = std::max(magnitude, largest(abs(Vec3d(corner))));
  const double noise = kRounding * magnitude, volume = std::abs(dot(a, cross(b, c)));
  // The first test is for points on a line, whose volume and base are both mere noise.
  const bool solid = base > noise * length(c) && volume > noise * base;
  return solid ? volume / base : 0;
}

/// None if the points are flat.
std::optional<Seed> find_seed(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  const Vec3d low(bounds.low), high(bounds.high), size = high - low;
  const double longest = largest(size);
  const Vec3d axis = size.x == longest   ? Vec3d{1, 0, 0}
                     : size.y == longest ? Vec3d{0, 1, 0}
                                         : Vec3d{0, 0, 1};
  const uint32_t a = best_point(points, [&](Vec3d p) { return -dot(p, axis); });
  const uint32_t b = best_point(points, [&](Vec3d p) { return dot(p, axis); });
  const Vec3d origin(points[a]), line = Vec3d(points[b]) - origin;
  const uint32_t c =
      best_point(points, [&](Vec3d p) { return length_squared(cross(p - origin, line)); });
  const Vec3d normal = cross(line, Vec3d(points[c]) - origin);
  const uint32_t d = best_point(points, [&](Vec3d p) { return std::abs(dot(p - origin, normal)); });
  const double thickness = thickness_of({points[a], points[b], points[c], points[d]});
  if (thickness == 0) return std::nullopt;
  return Seed{{a, b, c, d}, thickness, low, high};
}

Polyhedron grow(std::span<const Vec3> points, const Seed& seed, uint32_t max_vertices) {
  const Vec3d size = seed.high - seed.low;
  // A power of two, so that most floats land on the grid unchanged.
  const double scale = std::ldexp(kGridSize, -std::ilogb(largest(size)) - 1);
  const Vec3d half{0.5, 0.5, 0.5};
  std::vector<Vec3d> grid(points.size());
  for (size_t i = 0; i < points.size(); ++i)
    grid[i] = Vec3d(Vector3<int32_t>((Vec3d(points[i]) - seed.low) * scale + half));

  const double noise = kRounding * largest(max(abs(seed.low), abs(seed.high)));
  const double tolerance = scale * std::min(std::max(kMergeOfDiagonal * length(size), noise),
                                            kMergeOfThickness * seed.thickness);
  Merged merged{};
  // Very rarely a face comes out too thin to have a direction. Another tolerance avoids it.
  for (const double share : {1.0, 2.0, 0.5, 3.0, 0.25}) {
    const double distance = share * tolerance;
    merged =
        merge_faces(triangle_hull(grid, seed.corners, max_vertices, distance), points, distance);
    if (merged.convex) break;
  }
  return std::move(merged.polyhedron);
}

}  // namespace
}  // namespace hulls

std::optional<Polyhedron> convex_hull(std::span<const Vec3> points, uint32_t max_vertices) {
  if (points.size() < 4 || max_vertices < 4) return std::nullopt;
  for (const Vec3 point : points)
    if (!is_finite(point)) return std::nullopt;
  const auto seed = hulls::find_seed(points);
  if (!seed) return std::nullopt;
  Polyhedron hull = hulls::grow(points, *seed, max_vertices);
  // On the verge of flatness, the vertices alone may be judged flat. The seed's never are.
  if (!hulls::find_seed(hull.vertices)) return hulls::grow(points, *seed, 4);
  return hull;
}

}  // namespace rubble
