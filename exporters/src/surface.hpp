// A mesh's triangles, arranged for drawing.
#pragma once

#include <array>
#include <cstdint>
#include <rubble/collection.hpp>
#include <string_view>
#include <vector>

namespace rubble::exporting {

constexpr uint32_t kNoMaterial = UINT32_MAX;

/// Triangles of one material, with the vertices that they use.
struct Surface {
  uint32_t material = kNoMaterial;
  Mesh mesh;  ///< Only triangles and vertices.
  /// Under a normal map: the direction of u, then the sign that turns cross(normal, that) towards
  /// the image's top.
  std::vector<std::array<float, 4>> tangents;
};

/// In the order of their materials.
std::vector<Surface> surfaces_of(const Mesh& mesh, Range vertices, Range triangles);

/// Whether the slot has a texture, and the mesh has the UVs for it.
inline bool is_usable(const TextureSlot& slot, const Mesh& mesh) {
  return slot.texture >= 0 && slot.uv_set < mesh.uv_sets.size();
}

/// The owner's, or matt grey for kNoMaterial.
SurfaceMaterial material_of(const Mesh& owner, uint32_t material);

inline std::string_view bytes_of(const Texture& texture) {
  return {reinterpret_cast<const char*>(texture.bytes.data()), texture.bytes.size()};
}

/// False for a JPEG. Throws if it is neither.
bool is_png(const Texture& texture);

}  // namespace rubble::exporting
