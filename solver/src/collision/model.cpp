#include "collision/model.hpp"

#include "collision/mesh_hulls.hpp"

namespace rubble::collision {
namespace {

/// Of a body or of a part, and from a body's origin to any of it; m.
constexpr float kLeastRadius = 1e-5f, kGreatestRadius = 1e6f;

Result<void> check_size(const Geometry& geometry) {
  if (geometry.outer_radius() >= kLeastRadius && geometry.outer_radius() <= kGreatestRadius &&
      length(geometry.center) <= kGreatestRadius)
    return {};
  return Error{"must be from 0.02 mm to 2,000 km across, and within 1,000 km of the body's origin"};
}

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

Result<Model> model_of(Solid solid) {
  if (const auto fits = check_size(solid.geometry); !fits)
    return Error{"a shape " + fits.error().message};
  return Model{{std::move(solid.geometry)}, solid.mass};
}

Result<Model> model_of(const Compound& compound, Simd simd) {
  std::vector<Geometry> parts;
  std::vector<MassProperties> masses;
  for (const CompoundPart& part : compound.parts) {
    Solid solid = solid_of(part.shape, normalized(part.rotation));
    solid.geometry.center += part.position;
    solid.mass.center += Vec3d(part.position);
    if (const auto fits = check_size(solid.geometry); !fits)
      return Error{"part " + std::to_string(parts.size()) + " of a compound " +
                   fits.error().message};
    parts.push_back(std::move(solid.geometry));
    masses.push_back(solid.mass);
  }
  return assemble(std::move(parts), sum_of(masses), simd);
}

Result<Model> model_of(const Mesh& mesh, Simd simd) {
  const std::string must_be_solid = "the mesh of a dynamic body or a sensor must be a solid, but ";
  const auto shells = shells_of(mesh);
  if (!shells) return Error{must_be_solid + shells.error().message};
  std::vector<MassProperties> masses;
  Bounds bounds;
  for (const Shell& shell : *shells) {
    masses.push_back(shell.mass);
    for (const Vec3 position : shell.positions) bounds.add(shell.origin + position);
  }
  const Geometry around{.radius = length(bounds.size()) / 2, .center = bounds.center()};
  if (const auto fits = check_size(around); !fits) return Error{"a mesh " + fits.error().message};
  const MassProperties mass = sum_of(masses);
  if (!(mass.volume > 0 && trace(mass.gyration) > 0 && determinant(mass.gyration) > 0))
    return Error{must_be_solid + "it passes through itself and is partly inside out"};

  std::vector<Geometry> parts;
  for (const Shell& shell : *shells)
    if (!shell.hollow) std::ranges::move(hulls_of(shell), std::back_inserter(parts));
  return assemble(std::move(parts), mass, simd);
}

}  // namespace

Result<Model> Model::of(const Shape& shape, bool solid, Simd simd) {
  if (std::holds_alternative<Plane>(shape)) return Model{{Geometry::plane()}};
  if (const auto* field = std::get_if<HeightField>(&shape))
    return model_of({Geometry::of(Surface::of(*field, simd))});
  if (const auto* mesh = std::get_if<TriangleMesh>(&shape))
    return solid ? model_of(mesh->mesh(), simd)
                 : model_of({Geometry::of(Surface::of(*mesh, simd))});
  if (const auto* compound = std::get_if<Compound>(&shape)) return model_of(*compound, simd);
  return model_of(solid_of(shape));
}

}  // namespace rubble::collision
