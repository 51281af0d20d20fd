#include "solid/fence.hpp"

#include <algorithm>
#include <set>

namespace rubble::cutting {
namespace {

/// Its position depends on positions alone, so both sides of a seam agree.
uint32_t add_vertex(Mesh& mesh, uint32_t from, uint32_t toward, double radius) {
  const Vec3d start(mesh.positions[from]), edge = Vec3d(mesh.positions[toward]) - start;
  const double share = std::min(0.25, radius / length(edge));
  const auto mix = [&](auto a, auto b) { return a + (b - a) * float(share); };
  mesh.positions.push_back(Vec3(start + edge * share));
  if (!mesh.normals.empty()) mesh.normals.push_back(mix(mesh.normals[from], mesh.normals[toward]));
  for (std::vector<Vec2>& uv : mesh.uv_sets)
    uv.push_back({mix(uv[from].x, uv[toward].x), mix(uv[from].y, uv[toward].y)});
  if (!mesh.colors.empty()) {
    const Color a = mesh.colors[from], b = mesh.colors[toward];
    mesh.colors.push_back({mix(a.r, b.r), mix(a.g, b.g), mix(a.b, b.b), mix(a.a, b.a)});
  }
  return uint32_t(mesh.positions.size() - 1);
}

}  // namespace

Mesh fenced(const Mesh& mesh, std::span<const Vec3> positions, double radius) {
  std::set<std::array<float, 3>> chosen;
  for (const Vec3 p : positions) chosen.insert({p.x, p.y, p.z});
  Mesh result = mesh;
  result.triangles.clear();
  result.triangle_materials.clear();
  result.triangle_parts.clear();
  std::vector<uint32_t> ring;  // What is left of a triangle once its chosen corners are cut off.
  for (size_t t = 0; t < mesh.triangles.size(); ++t) {
    const auto add = [&](const Triangle& triangle) {
      result.triangles.push_back(triangle);
      if (!mesh.triangle_materials.empty())
        result.triangle_materials.push_back(mesh.triangle_materials[t]);
      if (!mesh.triangle_parts.empty()) result.triangle_parts.push_back(mesh.triangle_parts[t]);
    };
    const Triangle& corners = mesh.triangles[t];
    ring.clear();
    for (int k = 0; k < 3; ++k) {
      const Vec3 p = mesh.positions[corners[k]];
      if (!chosen.contains({p.x, p.y, p.z})) {
        ring.push_back(corners[k]);
        continue;
      }
      const uint32_t before = add_vertex(result, corners[k], corners[(k + 2) % 3], radius);
      const uint32_t after = add_vertex(result, corners[k], corners[(k + 1) % 3], radius);
      add({before, corners[k], after});
      ring.insert(ring.end(), {before, after});
    }
    for (size_t i = 2; i < ring.size(); ++i) add({ring[0], ring[i - 1], ring[i]});
  }
  return result;
}

}  // namespace rubble::cutting
