#include <algorithm>
#include <cmath>
#include <rubble/mesh.hpp>

#include "checker.hpp"

namespace rubble {
namespace {

using checks::Checker;

bool finite_color(const Color& c) {
  return std::isfinite(c.r) && std::isfinite(c.g) && std::isfinite(c.b) && std::isfinite(c.a);
}

void check_vertices(const Mesh& mesh, Checker& check) {
  const auto check_length = [&](size_t count, const char* things) {
    if (count != 0) check.require_count(count, things, mesh.positions.size(), "vertices");
  };
  const auto finite = [](Vec3 v) { return is_finite(v); };
  check.require_each(mesh.positions, "vertex", "has a position that is not finite", finite);
  check_length(mesh.normals.size(), "normals");
  check.require_each(mesh.normals, "vertex", "has a normal that is not finite", finite);
  check_length(mesh.colors.size(), "colours");
  check.require_each(mesh.colors, "vertex", "has a colour that is not finite", finite_color);
  for (const std::vector<Vec2>& uvs : mesh.uv_sets) {
    check.require_count(uvs.size(), "UVs in a set", mesh.positions.size(), "vertices");
    check.require_each(uvs, "vertex", "has a UV that is not finite",
                       [](Vec2 uv) { return std::isfinite(uv.x) && std::isfinite(uv.y); });
  }
}

void check_triangles(const Mesh& mesh, Checker& check) {
  const auto check_length = [&](size_t count, const char* things) {
    if (count != 0) check.require_count(count, things, mesh.triangles.size(), "triangles");
  };
  check.require_each(mesh.triangles, "triangle", "uses a vertex that does not exist",
                     [&](const Triangle& t) {
                       return std::max({t[0], t[1], t[2]}) < mesh.positions.size();
                     });
  check_length(mesh.triangle_materials.size(), "material indices");
  check.require_each(mesh.triangle_materials, "triangle", "uses a material that does not exist",
                     [&](uint32_t material) { return material < mesh.materials.size(); });
  check_length(mesh.triangle_parts.size(), "part indices");
  check.require_each(mesh.triangle_parts, "triangle", "is in a part that does not exist",
                     [&](uint32_t part) { return part < mesh.parts.size(); });
}

void check_materials(const Mesh& mesh, Checker& check) {
  for (size_t i = 0; i < mesh.materials.size(); ++i) {
    const SurfaceMaterial& m = mesh.materials[i];
    check.require(finite_color(m.base_color) && finite_color(m.emissive) &&
                      finite_color({m.metallic, m.roughness, m.transmission, m.alpha_cutoff}),
                  "material", i, "has a number that is not finite");
    check.require(m.alpha_mode <= AlphaMode::Blend, "material", i, "has an unknown alpha mode");
    for (const TextureSlot& slot : {m.base_color_map, m.metallic_roughness_map, m.normal_map,
                                    m.occlusion_map, m.emissive_map}) {
      check.require(slot.texture >= -1 && slot.texture < int64_t(mesh.textures.size()), "material",
                    i, "uses a texture that does not exist");
      check.require(slot.wrap_u <= Wrap::Mirror && slot.wrap_v <= Wrap::Mirror, "material", i,
                    "has an unknown wrap mode");
    }
  }
}

}  // namespace

Result<void> validate(const Mesh& mesh) {
  Checker check;
  check_vertices(mesh, check);
  check_triangles(mesh, check);
  check_materials(mesh, check);
  return check.result();
}

Bounds bounds_of(const Mesh& mesh) {
  Bounds bounds;
  for (const Vec3 position : mesh.positions) bounds.add(position);
  return bounds;
}

}  // namespace rubble
