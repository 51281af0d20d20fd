#include "collision/model.hpp"

namespace rubble::collision {
namespace {

MassProperties sum_of(std::span<const MassProperties> parts) {
  MassProperties sum;
  for (const MassProperties& part : parts) {
    sum.volume += part.volume;
    sum.center += part.center * part.volume;
  }
  sum.center = sum.center / sum.volume;
  for (const MassProperties& part : parts) {
    const Vec3d arm = part.center - sum.center;
    sum.gyration += (part.gyration + Mat3d::identity() * dot(arm, arm) - Mat3d::outer(arm, arm)) *
                    (part.volume / sum.volume);
  }
  return sum;
}

Model assemble(std::vector<Geometry> parts, const MassProperties& mass, Simd simd) {
  Model model{std::move(parts), mass};
  if (model.parts.size() == 1) return model;
  std::vector<Bounds> boxes;
  boxes.reserve(model.parts.size());
  for (const Geometry& part : model.parts)
    boxes.push_back(bounds_of(part, Mat3::identity(), hull_kernels(simd)) + part.center);
  model.hierarchy.emplace(simd, boxes);
  return model;
}

Model model_of(const Compound& compound, Simd simd) {
  std::vector<Geometry> parts;
  std::vector<MassProperties> masses;
  for (const CompoundPart& part : compound.parts) {
    Solid solid = solid_of(part.shape, normalized(part.rotation));
    solid.geometry.center += part.position;
    solid.mass.center += Vec3d(part.position);
    parts.push_back(std::move(solid.geometry));
    masses.push_back(solid.mass);
  }
  return assemble(std::move(parts), sum_of(masses), simd);
}

}  // namespace

Result<Model> Model::of(const Shape& shape, bool dynamic, Simd simd) {
  const auto* mesh = std::get_if<TriangleMesh>(&shape);
  const auto* field = std::get_if<HeightField>(&shape);
  if (dynamic && field) return Error{"a height field cannot be dynamic"};
  if (dynamic && std::holds_alternative<Plane>(shape)) return Error{"a plane cannot be dynamic"};
  if (field) return Model{{Geometry::of(Surface::of(*field, simd))}};
  if (mesh && !dynamic) return Model{{Geometry::of(Surface::of(*mesh, simd))}};
  if (mesh) return Error{"this shape cannot collide"};
  if (const auto* compound = std::get_if<Compound>(&shape)) return model_of(*compound, simd);
  Solid solid = solid_of(shape);
  return Model{{std::move(solid.geometry)}, solid.mass};
}

}  // namespace rubble::collision
