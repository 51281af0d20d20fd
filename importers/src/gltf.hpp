// What the parts of the glTF reader share.
#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <rubble/result.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "draft.hpp"

namespace rubble::importing {

using Json = nlohmann::json;

/// The member at the end of a path of keys, or null.
const Json* find(const Json& object, std::initializer_list<const char*> keys);
/// A member that is an array, or an empty array if there is none.
const Json& list(const Json& object, const char* key);
/// A count, offset or index.
size_t to_size(const Json& value);
size_t size_or(const Json& object, const char* key, size_t otherwise);

/// A member that is N numbers.
template <size_t N>
std::array<double, N> numbers_or(const Json& object, const char* key,
                                 std::array<double, N> otherwise) {
  const Json* found = find(object, {key});
  if (!found) return otherwise;
  if (found->size() != N) throw BadFile(key + (" must be " + std::to_string(N)) + " numbers");
  return found->get<std::array<double, N>>();
}

/// An accessor's values, whatever their type in the file.
struct Table {
  size_t width = 1;
  std::vector<double> values;

  size_t rows() const { return values.size() / width; }
  const double* operator[](size_t row) const { return &values[row * width]; }
  Vec3d vector(size_t row) const { return {(*this)[row][0], (*this)[row][1], (*this)[row][2]}; }
};

struct PrimitiveData {
  std::map<std::string, Table> attributes;
  std::optional<Table> indices;
};

/// A .gltf or .glb file's document and binary data. Every index and range is checked.
class GltfFile {
 public:
  GltfFile(std::string_view file, std::filesystem::path folder);

  const Json& root() const { return root_; }
  /// An item of one of the document's lists, such as "nodes".
  const Json& item(const char* list_name, const Json& index) const;

  Table accessor(const Json& index);
  PrimitiveData primitive(const Json& primitive);
  std::string_view view(const Json& index);
  /// The bytes in a data URI, or in the file that a URI names.
  Result<std::string> fetch(const std::string& uri) const;

 private:
  std::string_view buffer(const Json& index);
  std::string_view range(const Json& view);
  Table read_rows(const Json& place, size_t type, size_t width, size_t count, bool normalized);

  Json root_;
  std::filesystem::path folder_;
  std::optional<std::string_view> binary_chunk_;
  std::map<size_t, std::string> buffers_, decoded_views_;
};

/// Adds the animations to the draft's rig. `bones` has the bone of each node.
void read_clips(GltfFile& file, std::span<const uint32_t> bones, Draft& draft);

/// Adds the materials that are asked for, each once.
class GltfMaterials {
 public:
  GltfMaterials(GltfFile& file, Draft& draft) : file_(file), draft_(draft) {}
  uint32_t add(const Json& index);

 private:
  void read_map(const Json* info, DraftMaterial& material, TextureSlot SurfaceMaterial::*map);
  int32_t add_image(const Json& index);

  GltfFile& file_;
  Draft& draft_;
  std::map<size_t, uint32_t> materials_;
  std::map<size_t, int32_t> images_;
};

}  // namespace rubble::importing
