#include "join/attributes.hpp"

#include <algorithm>
#include <optional>
#include <string_view>
#include <type_traits>

namespace rubble::joining {
namespace {

/// Adds it unless it is there.
template <class T>
uint32_t index_in(std::vector<T>& list, const T& item) {
  const auto index = uint32_t(std::find(list.begin(), list.end(), item) - list.begin());
  if (index == list.size()) list.push_back(item);
  return index;
}

/// Has each of `count` triangles index `shared` in place of `own`.
template <class T>
void renumber(std::vector<uint32_t>& indices, size_t count, const std::vector<T>& own,
              std::vector<T>& shared) {
  std::vector<uint32_t> numbers(own.size());
  for (size_t i = 0; i < own.size(); ++i) numbers[i] = index_in(shared, own[i]);
  for (uint32_t& index : indices) index = numbers[index];
  if (indices.size() < count) indices.assign(count, index_in(shared, T{}));
}

void share_textures(Mesh& mesh, std::vector<Texture>& shared) {
  for (SurfaceMaterial& m : mesh.materials)
    for (TextureSlot* slot : {&m.base_color_map, &m.metallic_roughness_map, &m.normal_map,
                              &m.occlusion_map, &m.emissive_map})
      if (slot->texture >= 0)
        slot->texture = int32_t(index_in(shared, mesh.textures[size_t(slot->texture)]));
}

void add_normals(Mesh& mesh) {
  std::vector<Vec3d> sums(mesh.positions.size());
  for (const Triangle& t : mesh.triangles) {
    const Vec3d a(mesh.positions[t[0]]), b(mesh.positions[t[1]]), c(mesh.positions[t[2]]);
    for (const uint32_t vertex : t) sums[vertex] += cross(b - a, c - a);
  }
  for (const Vec3d sum : sums)
    mesh.normals.push_back(length(sum) > 0 ? Vec3(normalized(sum)) : Vec3{0, 1, 0});
}

std::optional<size_t> rows_for(std::string_view name, const CollectionData& data) {
  if (name.starts_with("vertex.")) return data.mesh.positions.size();
  if (name.starts_with("triangle.")) return data.mesh.triangles.size();
  if (name.starts_with("piece.")) return data.pieces.size();
  if (name.starts_with("bond.")) return data.bonds.size();
  if (name.starts_with("hull.")) return data.hulls.size();
  return std::nullopt;
}

const Array* find(const std::vector<Array>& arrays, std::string_view name) {
  for (const Array& array : arrays)
    if (array.name == name) return &array;
  return nullptr;
}

Result<Array> joined_array(Array array, std::span<const CollectionData> sources) {
  bool agree = true;
  std::visit(
      [&](auto& values) {
        values.clear();
        for (const CollectionData& source : sources) {
          const Array* own = find(source.extras, array.name);
          const auto* rows =
              own ? std::get_if<std::decay_t<decltype(values)>>(&own->values) : nullptr;
          agree &= !own || (rows && own->width == array.width);
          if (rows)
            values.insert(values.end(), rows->begin(), rows->end());
          else
            values.resize(values.size() + rows_for(array.name, source).value_or(0) * array.width);
        }
      },
      array.values);
  if (!agree) return Error{"the arrays named \"" + array.name + "\" differ in type or width"};
  return array;
}

}  // namespace

Mesh share_attributes(std::span<CollectionData> sources) {
  bool normals = false, colors = false, materials = false, parts = false;
  size_t uv_sets = 0;
  for (const CollectionData& source : sources) {
    const Mesh& mesh = source.mesh;
    normals |= !mesh.normals.empty();
    colors |= !mesh.colors.empty();
    materials |= !mesh.triangle_materials.empty();
    parts |= !mesh.triangle_parts.empty();
    uv_sets = std::max(uv_sets, mesh.uv_sets.size());
  }
  Mesh shared;
  for (CollectionData& source : sources) {
    Mesh& mesh = source.mesh;
    const size_t vertices = mesh.positions.size(), triangles = mesh.triangles.size();
    if (normals && mesh.normals.empty()) add_normals(mesh);
    if (colors) mesh.colors.resize(vertices);
    mesh.uv_sets.resize(uv_sets, std::vector<Vec2>(vertices));
    share_textures(mesh, shared.textures);
    if (materials) renumber(mesh.triangle_materials, triangles, mesh.materials, shared.materials);
    if (parts) renumber(mesh.triangle_parts, triangles, mesh.parts, shared.parts);
  }
  return shared;
}

Result<std::vector<Array>> joined_extras(std::span<const CollectionData> sources) {
  std::vector<Array> extras;
  for (const CollectionData& source : sources) {
    for (const Array& array : source.extras) {
      if (find(extras, array.name)) continue;
      Result<Array> whole = rows_for(array.name, source) ? joined_array(array, sources) : array;
      if (!whole) return whole.error();
      extras.push_back(std::move(*whole));
    }
  }
  return extras;
}

void pad_bond_extras(CollectionData& data) {
  for (Array& array : data.extras)
    if (array.name.starts_with("bond."))
      std::visit([&](auto& values) { values.resize(data.bonds.size() * array.width); },
                 array.values);
}

}  // namespace rubble::joining
