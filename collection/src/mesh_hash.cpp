#include "collection/mesh_hash.hpp"

#include "core/hash.hpp"

namespace rubble {

uint64_t hash_of(const Mesh& mesh, uint64_t seed) {
  const auto add = [&](const auto&... values) {
    ((seed = hash_bytes(&values, sizeof values, seed)), ...);
  };
  const auto add_rows = [&](const auto&... rows) {
    ((add(uint64_t(rows.size())),
      seed = hash_bytes(rows.data(), rows.size() * sizeof rows[0], seed)),
     ...);
  };
  add_rows(mesh.positions, mesh.triangles, mesh.normals, mesh.colors, mesh.triangle_materials,
           mesh.triangle_parts);
  add(mesh.uv_sets.size(), mesh.materials.size(), mesh.textures.size(), mesh.parts.size());
  for (const auto& uvs : mesh.uv_sets) add_rows(uvs);
  for (const SurfaceMaterial& m : mesh.materials) {
    add_rows(m.name);
    add(m.base_color, m.metallic, m.roughness, m.emissive, m.transmission, m.alpha_mode,
        m.alpha_cutoff, m.double_sided);
    for (const TextureSlot& slot : {m.base_color_map, m.metallic_roughness_map, m.normal_map,
                                    m.occlusion_map, m.emissive_map})
      add(slot.texture, slot.uv_set, slot.wrap_u, slot.wrap_v);
  }
  for (const Texture& texture : mesh.textures) add_rows(texture.name, texture.bytes);
  for (const std::string& part : mesh.parts) add_rows(part);
  return seed;
}

}  // namespace rubble
