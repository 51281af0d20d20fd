// A glTF document and its binary data, as they are built up.
#pragma once

#include <tiny_gltf.h>

#include <cstdint>
#include <map>
#include <rubble/mesh.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rubble::exporting {

/// Appends an item to one of the document's lists, and returns its index.
template <class T>
int add(std::vector<T>& items, T item) {
  items.push_back(std::move(item));
  return int(items.size() - 1);
}

class GltfDocument {
 public:
  explicit GltfDocument(uint64_t max_size) : max_size_(max_size) {}

  tinygltf::Model model;

  /// An accessor for rows of one to four floats. `target` is 0 for what is not a vertex attribute.
  template <class Row>
  int add_floats(const std::vector<Row>& rows, int target) {
    constexpr int kTypes[] = {TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3,
                              TINYGLTF_TYPE_VEC4};
    constexpr size_t kRowSize = sizeof(Row);
    return add_accessor(std::as_bytes(std::span(rows)), kRowSize, TINYGLTF_COMPONENT_TYPE_FLOAT,
                        kTypes[kRowSize / sizeof(float) - 1], target);
  }
  int add_indices(const Mesh& mesh);
  /// A material whose slots refer to `owner`'s textures and UV sets.
  int add_material(const SurfaceMaterial& material, const Mesh& owner);

  /// Throws if the file cannot hold that many bytes.
  void check_size(uint64_t size) const;
  /// Uses the document up.
  std::string to_glb();

 private:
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
  std::map<std::pair<int, int>, int> textures_;  ///< By image and sampler.
};

}  // namespace rubble::exporting
