#include "subdivide/confine.hpp"

#include "collection/geometry.hpp"
#include "collection/mass.hpp"

namespace rubble::cutting {
namespace {

constexpr uint32_t kNoLimit = 1024;  // Vertices.

double height_over(const Polyhedron::Face& face, Vec3d point) {
  return dot(Vec3d(face.normal), point) - face.offset;
}

double height_over(const Polyhedron& hull, Vec3d point) {
  double height = -Extent::kFar;
  for (const Polyhedron::Face& face : hull.faces)
    height = std::max(height, height_over(face, point));
  return height;
}

double excess_over(std::span<const Polyhedron> hulls, std::span<const Vec3> points) {
  double excess = 0;
  for (const Vec3 point : points) {
    double least = Extent::kFar;
    for (size_t i = 0; i < hulls.size() && least > excess; ++i)
      least = std::min(least, height_over(hulls[i], Vec3d(point)));
    excess = std::max(excess, least);
  }
  return excess;
}

/// What two hulls share. `origin` is the first one's, in the frame of the second.
std::optional<Polyhedron> shared_by(std::optional<Polyhedron> hull, Vec3d origin,
                                    const Polyhedron& other, double slack) {
  for (const Polyhedron::Face& plane : other.faces) {
    if (!hull) break;
    std::vector<double> heights;
    std::vector<Vec3> kept;
    for (const Vec3 vertex : hull->vertices) {
      heights.push_back(height_over(plane, origin + Vec3d(vertex)));
      if (heights.back() <= 0) kept.push_back(vertex);
    }
    if (std::ranges::min(heights) >= -slack) return std::nullopt;
    if (std::ranges::max(heights) <= slack) continue;
    for (const Polyhedron::Face& face : hull->faces) {
      for (uint32_t i = 0; i < face.corners.count; ++i) {
        const uint32_t a = hull->corners[face.corners.first + i],
                       b = hull->corners[face.corners.first + (i + 1) % face.corners.count];
        if (heights[a] >= 0 || heights[b] <= 0) continue;
        const Vec3d from(hull->vertices[a]), to(hull->vertices[b]);
        kept.push_back(Vec3(from + (to - from) * (heights[a] / (heights[a] - heights[b]))));
      }
    }
    hull = convex_hull(kept, kNoLimit);
  }
  return hull;
}

}  // namespace

Confines::Confines(const CollectionData& data, uint32_t piece) {
  for (const Hull& hull : data.pieces[piece].hulls.of(data.hulls))
    if (auto solid = convex_hull(hull.points.of(data.hull_points), kNoLimit))
      hulls_.push_back(*std::move(solid));
}

double Confines::excess_of(std::span<const Vec3> points) const {
  return hulls_.empty() ? 0 : excess_over(hulls_, points);
}

void Confines::trim(CollectionData& fragments, double slack, double shaving,
                    uint32_t max_vertices) const {
  const std::vector<Hull> old_hulls = std::exchange(fragments.hulls, {});
  const std::vector<Vec3> old_points = std::exchange(fragments.hull_points, {});
  const auto add = [&](std::span<const Vec3> points) {
    fragments.hulls.push_back({{uint32_t(fragments.hull_points.size()), uint32_t(points.size())}});
    fragments.hull_points.insert(fragments.hull_points.end(), points.begin(), points.end());
  };
  for (Piece& piece : fragments.pieces) {
    std::vector<Polyhedron> parts;
    for (const Hull& hull : piece.hulls.of(old_hulls)) {
      const auto whole = convex_hull(hull.points.of(old_points), kNoLimit);
      for (const Polyhedron& room : hulls_) {
        auto part = shared_by(whole, Vec3d(piece.center), room, slack);
        if (part) part = convex_hull(part->vertices, max_vertices);
        if (part) parts.push_back(*std::move(part));
      }
    }
    const auto first = uint32_t(fragments.hulls.size());
    std::ranges::stable_sort(parts, {},
                             [](const Polyhedron& part) { return -mass_properties(part).volume; });
    std::vector<Polyhedron> kept;
    for (Polyhedron& part : parts)
      if (excess_over(kept, part.vertices) > shaving) kept.push_back(std::move(part));
    for (const Polyhedron& part : kept) add(part.vertices);
    if (fragments.hulls.size() == first)
      for (const Hull& hull : piece.hulls.of(old_hulls)) add(hull.points.of(old_points));
    piece.hulls = {first, uint32_t(fragments.hulls.size()) - first};
  }
}

}  // namespace rubble::cutting
