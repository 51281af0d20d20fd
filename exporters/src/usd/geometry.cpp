#include "geometry.hpp"

#include <algorithm>
#include <array>

#include "surface.hpp"

namespace rubble::exporting::usd {
namespace {

void put_vectors(std::string& text, std::span<const Vec3> vectors) {
  put_array(text, vectors, [&](Vec3 v) { put_tuple(text, v.x, v.y, v.z); });
}

/// Appends values that belong to corners: each once, and then an index for each corner.
template <size_t N, class ValueAt>
void put_primvar(std::string& text, const char* type, const std::string& name, Range triangles,
                 const ValueAt& value_at) {
  std::map<std::array<float, N>, uint32_t> seen;
  std::vector<std::array<float, N>> values;
  std::vector<uint32_t> indices;
  for (uint32_t t = triangles.first; t < triangles.end(); ++t) {
    for (int corner = 0; corner < 3; ++corner) {
      const auto [entry, is_new] = seen.try_emplace(value_at(t, corner), uint32_t(values.size()));
      if (is_new) values.push_back(entry->first);
      indices.push_back(entry->second);
    }
  }
  put(text, "      ", type, "[] primvars:", name, " = ");
  put_array(text, values, [&](const auto& value) {
    std::apply([&](auto... numbers) { put_tuple(text, numbers...); }, value);
  });
  put(text, " (interpolation = \"faceVarying\")\n      int[] primvars:", name, ":indices = ");
  put_array(text, indices, [&](uint32_t index) { put(text, index); });
  text += '\n';
}

}  // namespace

void Geometry::put_part(std::string& text, Range vertices, Range triangles) {
  put_topology(text, vertices, triangles);
  put_primvars(text, triangles);
  put_bindings(text, triangles);
}

uint32_t Geometry::material_index(uint32_t triangle) const {
  return mesh_.triangle_materials.empty() ? kNoMaterial : mesh_.triangle_materials[triangle];
}

/// Vertices that repeat along seams become one point, so that a piece is closed.
void Geometry::put_topology(std::string& text, Range vertices, Range triangles) const {
  std::map<std::array<float, 3>, uint32_t> seen;
  std::vector<Vec3> points;
  std::vector<uint32_t> point_of;
  Bounds bounds;
  for (const Vec3 p : vertices.of(mesh_.positions)) {
    const auto [entry, is_new] = seen.try_emplace({p.x, p.y, p.z}, uint32_t(points.size()));
    if (is_new) points.push_back(p);
    point_of.push_back(entry->second);
    bounds.add(p);
  }
  put(text, "      uniform token subdivisionScheme = \"none\"\n      float3[] extent = ");
  put_vectors(text, std::array{bounds.low, bounds.high});
  put(text, "\n      point3f[] points = ");
  put_vectors(text, points);
  put(text, "\n      int[] faceVertexCounts = ");
  put_array(text, triangles.of(mesh_.triangles), [&](const Triangle&) { text += '3'; });
  put(text, "\n      int[] faceVertexIndices = ");
  const auto point = [&](uint32_t vertex) { return point_of[vertex - vertices.first]; };
  put_array(text, triangles.of(mesh_.triangles),
            [&](const Triangle& t) { put(text, point(t[0]), ',', point(t[1]), ',', point(t[2])); });
  text += '\n';
}

void Geometry::put_primvars(std::string& text, Range triangles) const {
  if (!mesh_.normals.empty()) {
    put_primvar<3>(text, "normal3f", "normals", triangles, [&](uint32_t t, int corner) {
      const Vec3 n(normalized(Vec3d(mesh_.normals[mesh_.triangles[t][corner]])));
      return std::array{n.x, n.y, n.z};
    });
  }
  for (size_t set = 0; set < mesh_.uv_sets.size(); ++set) {
    put_primvar<2>(text, "texCoord2f", uv_name(set), triangles, [&](uint32_t t, int corner) {
      const Vec2 uv = mesh_.uv_sets[set][mesh_.triangles[t][corner]];
      return std::array{uv.x, 1 - uv.y};  // USD's origin is at an image's bottom left.
    });
  }
  if (mesh_.colors.empty()) return;
  // A preview surface cannot multiply the two colours itself.
  put_primvar<3>(text, "color3f", "displayColor", triangles, [&](uint32_t t, int corner) {
    const Color a = mesh_.colors[mesh_.triangles[t][corner]];
    const Color b = material_of(mesh_, material_index(t)).base_color;
    const auto unit = [](float value) { return std::clamp(value, 0.0f, 1.0f); };
    return std::array{unit(a.r) * unit(b.r), unit(a.g) * unit(b.g), unit(a.b) * unit(b.b)};
  });
}

void Geometry::put_bindings(std::string& text, Range triangles) {
  std::map<uint32_t, std::vector<uint32_t>> faces;
  for (uint32_t face = 0; face < triangles.count; ++face)
    faces[material_index(triangles.first + face)].push_back(face);
  bool double_sided = false;
  for (const auto& group : faces) {
    const auto [entry, is_new] = material_paths_.try_emplace(group.first);
    if (is_new) entry->second = materials_.add(mesh_, group.first);
    double_sided |= material_of(mesh_, group.first).double_sided;
  }
  if (double_sided) put(text, "      uniform bool doubleSided = 1\n");
  // With subsets too, for readers that ignore those.
  put(text, "      rel material:binding = <", material_paths_[faces.begin()->first], ">\n");
  if (faces.size() == 1) return;

  put(text, "      uniform token subsetFamily:materialBind:familyType = \"partition\"\n");
  PrimNames names;
  for (const auto& group : faces) {
    const std::string& path = material_paths_[group.first];
    put(text, "      def GeomSubset \"", names.take(path.substr(path.rfind('/') + 1)),
        "\" (prepend apiSchemas = [\"MaterialBindingAPI\"]) {\n");
    put(text, "        uniform token elementType = \"face\"\n");
    put(text, "        uniform token familyName = \"materialBind\"\n");
    put(text, "        rel material:binding = <", path, ">\n        int[] indices = ");
    put_array(text, group.second, [&](uint32_t face) { put(text, face); });
    put(text, "\n      }\n");
  }
}

}  // namespace rubble::exporting::usd
