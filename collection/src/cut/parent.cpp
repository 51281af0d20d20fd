#include "cut/parent.hpp"

namespace rubble::cutting {

Parent::Parent(const CollectionData& whole, uint32_t index)
    : data(whole),
      id(index),
      piece(whole.pieces[index]),
      solid(SolidView::of(whole, piece)),
      size(length(Vec3d(convex::bounds_of(solid.positions).size()))) {
  for (const rubble::Hull& hull : piece.hulls.of(data.hulls)) {
    const std::span<const Vec3> points = hull.points.of(data.hull_points);
    if (auto shape = convex_hull(points, hull.points.count))
      hulls.push_back({std::move(*shape), convex::bounds_of(points)});
  }
}

Vec3d weights_in(const convex::Corners& corners, Vec3d point) {
  const Vec3d a = corners[0] - point, b = corners[1] - point, c = corners[2] - point;
  const Vec3d normal = cross(b - a, c - a);
  const Vec3d areas{dot(cross(b, c), normal), dot(cross(c, a), normal), dot(cross(a, b), normal)};
  if (const double sum = areas.x + areas.y + areas.z; sum > 0) return areas / sum;
  Vec3d weights;
  weights[largest_axis(-Vec3d{length_squared(a), length_squared(b), length_squared(c)})] = 1;
  return weights;
}

}  // namespace rubble::cutting
