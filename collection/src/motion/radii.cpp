#include "motion/radii.hpp"

namespace rubble::motion {
namespace {

double farthest(std::span<const Vec3> points) {
  double most = 0;
  for (const Vec3 point : points) most = std::max(most, length_squared(Vec3d(point)));
  return std::sqrt(most);
}

struct RadiusOf {
  double operator()(const Sphere& sphere) const { return sphere.radius; }
  double operator()(const Box& box) const { return length(Vec3d(box.size)) / 2; }
  double operator()(const Plane&) const { return Bounds::kFar; }
  double operator()(const Convex& convex) const { return farthest(convex.points); }
  double operator()(const Capsule& c) const { return c.length / 2.0 + c.radius; }
  double operator()(const TaperedCapsule& c) const {
    return c.length / 2.0 + std::max(c.bottom_radius, c.top_radius);
  }
  double operator()(const TriangleMesh& shape) const { return farthest(shape.mesh().positions); }
  double operator()(const HeightField& field) const {
    float height = 0;
    for (const float y : field.heights) height = std::max(height, std::abs(y));
    return length(Vec3d{field.size.x / 2.0, height, field.size.y / 2.0});
  }
  double operator()(const Compound& compound) const {
    double most = 0;
    for (const CompoundPart& part : compound.parts)
      most = std::max(most, length(Vec3d(part.position)) + std::visit(*this, part.shape));
    return most;
  }
};

}  // namespace

double Radii::of(uint32_t track) const {
  const auto [owner, index] = tracks_.find(track);
  if (owner == contents_.destructibles.size())
    return std::visit(RadiusOf{}, contents_.bodies[index].shape);
  const CollectionData& data = contents_.destructibles[owner].collection.data();
  double most = farthest(data.pieces[index].vertices.of(data.mesh.positions));
  for (const Hull& hull : data.pieces[index].hulls.of(data.hulls))
    most = std::max(most, farthest(hull.points.of(data.hull_points)));
  return most;
}

}  // namespace rubble::motion
