#include "nearest_piece.hpp"

#include <algorithm>
#include <limits>

#include "collection/polyhedron.hpp"

namespace rubble::baking {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();

/// Negative inside.
float distance_to(const Polyhedron& hull, Vec3 point) {
  float highest = -kFar, nearest = kFar;
  for (const Polyhedron::Face& face : hull.faces) {
    const auto corners = face.corners.of(hull.corners);
    const float height = dot(face.normal, point - hull.vertices[corners[0]]);
    highest = std::max(highest, height);
    bool is_over_face = true;
    for (size_t i = 0; i < corners.size(); ++i) {
      const Vec3 from = hull.vertices[corners[i]], offset = point - from;
      const Vec3 edge = hull.vertices[corners[(i + 1) % corners.size()]] - from;
      const float along = std::clamp(dot(offset, edge) / length_squared(edge), 0.0f, 1.0f);
      nearest = std::min(nearest, length(offset - edge * along));
      if (dot(cross(edge, offset), face.normal) < 0) is_over_face = false;
    }
    if (is_over_face) nearest = std::min(nearest, std::abs(height));
  }
  return highest <= 0 ? highest : nearest;
}

}  // namespace

uint32_t nearest_piece(const Collection& collection, Vec3 point) {
  const CollectionData& data = collection.data();
  uint32_t best = 0;
  float least = kFar;
  for (uint32_t piece = 0; piece < data.pieces.size(); ++piece) {
    const Vec3 local = point - data.pieces[piece].center;
    for (const Hull& hull : data.pieces[piece].hulls.of(data.hulls)) {
      const std::span<const Vec3> points = hull.points.of(data.hull_points);
      Bounds bounds;
      for (const Vec3 corner : points) bounds.add(corner);
      if (!bounds.grown(std::max(least, 0.0f)).contains({local, local})) continue;
      const auto solid = convex_hull(points, std::numeric_limits<uint32_t>::max());
      if (const float distance = solid ? distance_to(*solid, local) : kFar; distance < least) {
        least = distance;
        best = piece;
      }
    }
  }
  return best;
}

}  // namespace rubble::baking
