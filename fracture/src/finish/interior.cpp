#include "finish/interior.hpp"

#include <algorithm>
#include <map>

namespace rubble::cutting {
namespace {

constexpr Color kStone{0.42f, 0.39f, 0.34f, 1};

template <class T>
uint32_t find_or_add(std::vector<T>& all, const T& wanted) {
  const auto index = uint32_t(std::ranges::find(all, wanted) - all.begin());
  if (index == all.size()) all.push_back(wanted);
  return index;
}

bool is_see_through(const SurfaceMaterial& material) {
  return material.transmission > 0 || material.alpha_mode == AlphaMode::Blend;
}

/// The see-through material that covers more than half of the outer area in a range of triangles.
/// -1 if there is none, and `otherwise` if there is no outer area.
int32_t glass_of(const CollectionData& data, Range triangles, int32_t otherwise) {
  const Mesh& mesh = data.mesh;
  std::map<uint32_t, double> areas;
  double whole = 0;
  for (uint32_t t = triangles.first; t < triangles.end(); ++t) {
    if (data.triangle_is_interior[t]) continue;
    const auto [a, b, c] = mesh.triangles[t];
    const double area = length(
        Vec3d(cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a])));
    areas[mesh.triangle_materials[t]] += area;
    whole += area;
  }
  for (const auto& [material, area] : areas)
    if (area > whole / 2 && is_see_through(mesh.materials[material])) return int32_t(material);
  return whole > 0 ? -1 : otherwise;
}

}  // namespace

Result<void> validate_interior(const Interior& interior) {
  const Color color = interior.color.value_or(Color{});
  for (const float channel : {color.r, color.g, color.b, color.a})
    if (!(channel >= 0 && channel <= 1))
      return Error{"each channel of the interior color must be from 0 to 1"};
  if (!(interior.texture_size >= 1e-9f && interior.texture_size <= 1e9f))
    return Error{"the interior texture size must be from 1e-9 to 1e9 m"};
  const std::vector<uint8_t>& bytes = interior.texture.bytes;
  const std::string_view file(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (file.empty() || file.starts_with("\x89PNG\r\n\x1a\n") || file.starts_with("\xff\xd8\xff"))
    return {};
  const std::string& name = interior.texture.name;
  return Error{"the interior texture " + (name.empty() ? "" : name + " ") +
               "is not a PNG or JPEG image"};
}

uint32_t add_interior(Mesh& mesh, const Interior& interior) {
  const bool textured = !interior.texture.bytes.empty();
  SurfaceMaterial material{.name = "interior",
                           .base_color = interior.color.value_or(textured ? Color{} : kStone)};
  if (material.base_color.a < 1) material.alpha_mode = AlphaMode::Blend;
  if (textured)
    material.base_color_map.texture = int32_t(find_or_add(mesh.textures, interior.texture));
  return find_or_add(mesh.materials, material);
}

void clear_cracks_in_glass(CollectionData& data, const Interior& interior) {
  Mesh& mesh = data.mesh;
  if (interior.color || !interior.texture.bytes.empty() ||
      std::ranges::none_of(mesh.materials, is_see_through))
    return;
  const int32_t core = glass_of(data, {0, uint32_t(mesh.triangles.size())}, -1);
  for (const Piece& piece : data.pieces) {
    const int32_t glass = glass_of(data, piece.triangles, core);
    if (glass < 0) continue;
    const SurfaceMaterial& outer = mesh.materials[glass];
    // Blended faces add up, and a piece has many behind each other.
    constexpr float kFaint = 0.15f;
    SurfaceMaterial inner{.name = "interior of " + outer.name,
                          .base_color = outer.base_color,
                          .roughness = outer.roughness,
                          .transmission = outer.transmission,
                          .alpha_mode = AlphaMode::Blend};
    inner.base_color.a *= kFaint;
    const uint32_t material = find_or_add(mesh.materials, inner);
    for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t)
      if (data.triangle_is_interior[t]) mesh.triangle_materials[t] = material;
  }
}

}  // namespace rubble::cutting
