#include <rubble/join.hpp>

#include "collection/mass.hpp"

namespace rubble {

Result<Collection> to_collection(const Shape& shape) {
  if (!std::holds_alternative<Convex>(shape) && !std::holds_alternative<Box>(shape))
    return Error{"a single piece must be a box or a convex shape"};
  Result<Mesh> made = to_mesh(shape);
  if (!made) return made.error();
  CollectionData data{.mesh = *std::move(made)};
  Mesh& mesh = data.mesh;
  const MassProperties mass = mass_properties(mesh);
  for (Vec3& position : mesh.positions) position -= Vec3(mass.center);
  const Range vertices{0, uint32_t(mesh.positions.size())};
  const Range triangles{0, uint32_t(mesh.triangles.size())};
  data.triangle_is_interior.resize(triangles.count);
  data.pieces.push_back({Vec3(mass.center), float(mass.volume), rounded_gyration(mass.gyration),
                         vertices, triangles, Range{0, 1}});
  data.hulls = {{vertices}};
  data.hull_points = mesh.positions;
  return Collection::create(std::move(data));
}

}  // namespace rubble
