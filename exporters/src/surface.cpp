#include "surface.hpp"

#include <algorithm>
#include <map>

#include "job.hpp"

namespace rubble::exporting {
namespace {

uint32_t copy_vertex(const Mesh& from, uint32_t v, Mesh& to) {
  to.positions.push_back(from.positions[v]);
  if (!from.normals.empty()) to.normals.push_back(Vec3(normalized(Vec3d(from.normals[v]))));
  if (!from.colors.empty()) {
    const auto unit = [](float value) { return std::clamp(value, 0.0f, 1.0f); };
    const Color c = from.colors[v];
    to.colors.push_back({unit(c.r), unit(c.g), unit(c.b), unit(c.a)});
  }
  to.uv_sets.resize(from.uv_sets.size());
  for (size_t set = 0; set < to.uv_sets.size(); ++set)
    to.uv_sets[set].push_back(from.uv_sets[set][v]);
  return uint32_t(to.positions.size() - 1);
}

/// A copy of a mesh without normals, in which each triangle has vertices with its own normal.
Mesh with_flat_normals(const Mesh& mesh) {
  Mesh flat;
  for (Triangle t : mesh.triangles) {
    const Vec3d a(mesh.positions[t[0]]), b(mesh.positions[t[1]]), c(mesh.positions[t[2]]);
    const Vec3 normal(normalized(cross(b - a, c - a)));
    for (uint32_t& corner : t) corner = copy_vertex(mesh, corner, flat);
    flat.normals.resize(flat.positions.size(), normal == Vec3{} ? Vec3{0, 1, 0} : normal);
    flat.triangles.push_back(t);
  }
  return flat;
}

/// The mean of the triangles' own (Lengyel 2001), weighted by a measure of each corner's angle, so
/// that it hardly depends on where cuts have divided them.
std::vector<std::array<float, 4>> tangents_of(const Mesh& mesh, const std::vector<Vec2>& uvs) {
  std::vector<Vec3d> rights(uvs.size()), ups(uvs.size());
  for (const Triangle& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      const uint32_t a = t[k], b = t[(k + 1) % 3], c = t[(k + 2) % 3];
      const Vec3d ab = Vec3d(mesh.positions[b]) - Vec3d(mesh.positions[a]);
      const Vec3d ac = Vec3d(mesh.positions[c]) - Vec3d(mesh.positions[a]);
      const double ub = double(uvs[b].x) - uvs[a].x, vb = double(uvs[b].y) - uvs[a].y;
      const double uc = double(uvs[c].x) - uvs[a].x, vc = double(uvs[c].y) - uvs[a].y;
      const double area = ub * vc - uc * vb, weight = length(normalized(ab) - normalized(ac));
      rights[a] += normalized((ab * vc - ac * vb) * area) * weight;
      ups[a] += normalized((ab * uc - ac * ub) * area) * weight;
    }
  }
  std::vector<std::array<float, 4>> tangents(uvs.size());
  for (size_t v = 0; v < uvs.size(); ++v) {
    const Vec3d normal(mesh.normals[v]);
    Vec3d right = rights[v] - normal * dot(normal, rights[v]);
    if (length(right) < 1e-6) {
      right = cross(normal, std::abs(normal.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
    }
    const Vec3 unit(normalized(right));
    tangents[v] = {unit.x, unit.y, unit.z, dot(cross(normal, right), ups[v]) < 0 ? -1.0f : 1.0f};
  }
  return tangents;
}

}  // namespace

std::vector<Surface> surfaces_of(const Mesh& mesh, Range vertices, Range triangles) {
  std::map<uint32_t, std::vector<Triangle>> by_material;
  for (uint32_t t = triangles.first; t < triangles.end(); ++t) {
    const uint32_t material =
        mesh.triangle_materials.empty() ? kNoMaterial : mesh.triangle_materials[t];
    by_material[material].push_back(mesh.triangles[t]);
  }

  struct Copy {
    size_t surface = 0;  ///< The last to have used the vertex, counting from 1.
    uint32_t index = 0;
  };
  std::vector<Copy> copies(vertices.count);
  std::vector<Surface> surfaces;
  for (auto& [material, group] : by_material) {
    Surface& surface = surfaces.emplace_back(Surface{material, {.triangles = std::move(group)}});
    for (Triangle& triangle : surface.mesh.triangles) {
      for (uint32_t& v : triangle) {
        Copy& copy = copies[v - vertices.first];
        if (copy.surface != surfaces.size())
          copy = {surfaces.size(), copy_vertex(mesh, v, surface.mesh)};
        v = copy.index;
      }
    }
    if (material == kNoMaterial || !is_usable(mesh.materials[material].normal_map, mesh)) continue;
    if (mesh.normals.empty()) surface.mesh = with_flat_normals(surface.mesh);
    const uint32_t set = mesh.materials[material].normal_map.uv_set;
    surface.tangents = tangents_of(surface.mesh, surface.mesh.uv_sets[set]);
  }
  return surfaces;
}

SurfaceMaterial material_of(const Mesh& owner, uint32_t material) {
  if (material != kNoMaterial) return owner.materials[material];
  return {.name = "default", .base_color = {0.6f, 0.6f, 0.6f, 1}};
}

bool is_png(const Texture& texture) {
  if (bytes_of(texture).starts_with("\x89PNG\r\n\x1a\n")) return true;
  if (bytes_of(texture).starts_with("\xff\xd8\xff")) return false;
  throw Failure("texture " + texture.name + " is not a PNG or JPEG image");
}

}  // namespace rubble::exporting
