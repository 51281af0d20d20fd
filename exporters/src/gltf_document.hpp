// A glTF document and its binary data, as they are built up.
#pragma once

#include <tiny_gltf.h>

#include <array>
#include <cstdint>
#include <map>
#include <rubble/mesh.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "output.hpp"
#include "surface.hpp"

namespace rubble::exporting {

/// Appends an item to one of the document's lists, and returns its index.
template <class T>
int add(std::vector<T>& items, T item) {
  items.push_back(std::move(item));
  return int(items.size() - 1);
}

inline std::vector<double> numbers(Vec3 v) { return {v.x, v.y, v.z}; }
inline std::vector<double> numbers(Quat q) { return {q.x, q.y, q.z, q.w}; }

class GltfDocument {
 public:
  /// With one empty scene. The file's header holds its size in 32 bits.
  explicit GltfDocument(uint64_t max_size = UINT32_MAX);

  tinygltf::Model model;
  std::string extras;  ///< The root's, as JSON: long lists take far less memory so.

  /// An accessor for rows of one to four floats, or sixteen. `target` is 0 for what is not a vertex
  /// attribute.
  template <class Row>
  int add_floats(const std::vector<Row>& rows, int target) {
    constexpr size_t kRowSize = sizeof(Row);
    return add_accessor(std::as_bytes(std::span(rows)), kRowSize, TINYGLTF_COMPONENT_TYPE_FLOAT,
                        type_of(kRowSize / sizeof(float)), target);
  }
  int add_joints(const std::vector<std::array<uint16_t, 4>>& joints);
  /// With positions and triangles alone.
  tinygltf::Primitive add_triangles(const Mesh& mesh);
  /// With every attribute, and its material from `owner`, which must outlive the document.
  tinygltf::Primitive add_primitive(const Surface& surface, const Mesh& owner);

  /// Throws if the file cannot hold that many bytes.
  void check_size(uint64_t size) const;
  /// Uses the document up.
  void write(Output& output);

 private:
  static int type_of(size_t width);
  int add_indices(const Mesh& mesh);
  int add_material(const SurfaceMaterial& material, const Mesh& owner);
  std::string to_json(uint64_t buffer_size);
  int add_accessor(std::span<const std::byte> bytes, size_t row_size, int component, int type,
                   int target);
  int add_view(int target, size_t stride);
  void append(int view, std::span<const std::byte> bytes);
  int add_image(const Texture& texture);
  int add_texture(const TextureSlot& slot, const Mesh& owner);

  uint64_t max_size_, size_ = 0;
  std::vector<std::vector<unsigned char>> views_;
  std::map<std::pair<int, size_t>, int> open_views_;  ///< By target and row size.
  std::map<std::string_view, int> images_;            ///< By content.
  std::map<std::pair<Wrap, Wrap>, int> samplers_;
  std::map<std::pair<int, int>, int> textures_;                ///< By image and sampler.
  std::map<std::pair<const Mesh*, uint32_t>, int> materials_;  ///< By owner and index.
};

}  // namespace rubble::exporting
