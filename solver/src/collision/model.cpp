#include "collision/model.hpp"

namespace rubble::collision {

Result<Model> Model::of(const Shape& shape, bool dynamic, Simd simd) {
  const auto* mesh = std::get_if<TriangleMesh>(&shape);
  const auto* field = std::get_if<HeightField>(&shape);
  if (dynamic && field) return Error{"a height field cannot be dynamic"};
  if (dynamic && std::holds_alternative<Plane>(shape)) return Error{"a plane cannot be dynamic"};
  if (field) return Model{{Geometry::of(Surface::of(*field, simd))}};
  if (mesh && !dynamic) return Model{{Geometry::of(Surface::of(*mesh, simd))}};
  Solid solid = solid_of(shape);
  if (solid.geometry.kind == Geometry::Kind::Plane && !std::holds_alternative<Plane>(shape))
    return Error{"this shape cannot collide"};
  return Model{{std::move(solid.geometry)}, solid.mass};
}

}  // namespace rubble::collision
