// glTF's container, buffers and accessors.
#include <algorithm>
#include <cstring>

#include "gltf.hpp"
#include "gltf_compression.hpp"
#include "text.hpp"
#include "textures.hpp"
#include "uri.hpp"

namespace rubble::importing {
namespace {

template <class T>
double load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

struct ComponentType {
  size_t code, size;
  double (*load)(const char*);
  double greatest;  ///< What a normalised value is divided by.
};

const ComponentType& component_type(size_t code) {
  static constexpr ComponentType kTypes[] = {
      {5120, 1, load<int8_t>, INT8_MAX},     {5121, 1, load<uint8_t>, UINT8_MAX},
      {5122, 2, load<int16_t>, INT16_MAX},   {5123, 2, load<uint16_t>, UINT16_MAX},
      {5125, 4, load<uint32_t>, UINT32_MAX}, {5126, 4, load<float>, 1}};
  for (const ComponentType& type : kTypes) {
    if (type.code == code) return type;
  }
  throw BadFile("an accessor has the unknown componentType " + std::to_string(code));
}

size_t width_of(const std::string& type) {
  if (type == "SCALAR") return 1;
  if (type == "VEC2" || type == "VEC3" || type == "VEC4") return type[3] - '0';
  if (type == "MAT4") return 16;
  throw BadFile("an accessor has the type " + quote(type) + ", which meshes do not use");
}

void normalize(Table& table, const ComponentType& type) {
  if (type.greatest == 1) return;
  for (double& value : table.values) value = std::max(value / type.greatest, -1.0);
}

/// Takes the next chunk of a .glb from the front of `data`.
std::string_view take_chunk(std::string_view& data) {
  if (data.size() < 8 || size_t(load<uint32_t>(data.data())) > data.size() - 8) {
    throw BadFile("the file is cut short");
  }
  const std::string_view chunk = data.substr(8, size_t(load<uint32_t>(data.data())));
  data.remove_prefix(8 + chunk.size());
  return chunk;
}

}  // namespace

const Json* find(const Json& object, std::initializer_list<const char*> keys) {
  const Json* at = &object;
  for (const char* key : keys) {
    if (!at->is_object()) throw BadFile(std::string("expected an object to hold ") + key);
    const auto member = at->find(key);
    if (member == at->end() || member->is_null()) return nullptr;
    at = &*member;
  }
  return at;
}

const Json& list(const Json& object, const char* key) {
  static const Json none = Json::array();
  const Json* found = find(object, {key});
  if (found && !found->is_array()) throw BadFile(std::string(key) + " must be an array");
  return found ? *found : none;
}

size_t to_size(const Json& value) {
  // Small enough that a product of one with a stride cannot overflow.
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > 1e12 || number != std::floor(number)) {
    throw BadFile("expected an index or a size, but found " +
                  (value.is_number() ? value.dump() : std::string("a JSON ") + value.type_name()));
  }
  return size_t(number);
}

size_t size_or(const Json& object, const char* key, size_t otherwise) {
  const Json* found = find(object, {key});
  return found ? to_size(*found) : otherwise;
}

GltfFile::GltfFile(std::string_view file, std::filesystem::path folder)
    : folder_(std::move(folder)) {
  std::string storage;
  std::string_view text = as_utf8(file, storage);
  if (file.starts_with("glTF")) {
    constexpr size_t kHeaderSize = 12;
    if (file.size() < kHeaderSize) throw BadFile("the file is cut short");
    if (load<uint32_t>(&file[4]) != 2) throw BadFile("only version 2 of glTF is read");
    file.remove_prefix(kHeaderSize);
    text = take_chunk(file);
    if (file.size() >= 8 && file.substr(4, 3) == "BIN") binary_chunk_ = take_chunk(file);
  }
  root_ = Json::parse(text);
  const Json* version = find(root_, {"asset", "version"});
  if (!version || !version->is_string() || !version->get<std::string>().starts_with('2')) {
    throw BadFile("only version 2 of glTF is read");
  }
}

const Json& GltfFile::item(const char* list_name, const Json& index) const {
  const Json& items = list(root_, list_name);
  const size_t i = to_size(index);
  if (i >= items.size()) {
    throw BadFile(list_name + ("[" + std::to_string(i)) + "] is used, but there are " +
                  std::to_string(items.size()));
  }
  return items[i];
}

Result<std::string> GltfFile::fetch(const std::string& uri) const {
  if (!uri.starts_with("data:")) {
    auto file = read_companion(folder_, percent_decoded(uri));
    return file ? std::move(file) : read_companion(folder_, uri);
  }
  const size_t comma = uri.find(',');
  if (comma == uri.npos) return Error{"its data URI has no data"};
  const std::string_view whole = uri, data = whole.substr(comma + 1);
  return whole.substr(0, comma).ends_with(";base64") ? base64_decoded(data) : percent_decoded(data);
}

std::string_view GltfFile::buffer(const Json& index) {
  const Json* uri = find(item("buffers", index), {"uri"});
  const size_t i = to_size(index);
  if (!uri) {
    if (i != 0 || !binary_chunk_) throw BadFile("a buffer has no data: the file may be cut short");
    return *binary_chunk_;
  }
  if (!buffers_.contains(i)) {
    const auto& name = uri->get_ref<const std::string&>();
    auto bytes = fetch(name);
    if (!bytes) throw BadFile("buffer " + name.substr(0, 200) + ": " + bytes.error().message);
    buffers_[i] = std::move(*bytes);
  }
  return buffers_[i];
}

std::string_view GltfFile::range(const Json& view) {
  const std::string_view bytes = buffer(view.at("buffer"));
  const size_t first = size_or(view, "byteOffset", 0), size = to_size(view.at("byteLength"));
  if (first + size > bytes.size()) throw BadFile("a buffer is cut short");
  return bytes.substr(first, size);
}

std::string_view GltfFile::view(const Json& index) {
  const Json& view = item("bufferViews", index);
  const Json* packed = find(view, {"extensions", "EXT_meshopt_compression"});
  if (!packed) packed = find(view, {"extensions", "KHR_meshopt_compression"});
  if (!packed) return range(view);
  std::string& rows = decoded_views_[to_size(index)];
  if (rows.empty()) {
    rows = decode_meshopt(range(*packed), to_size(packed->at("count")),
                          to_size(packed->at("byteStride")), packed->value("mode", ""),
                          packed->value("filter", "NONE"));
  }
  return rows;
}

Table GltfFile::read_rows(const Json& place, size_t type_code, size_t width, size_t count,
                          bool normalized) {
  const ComponentType& type = component_type(type_code);
  if (count > 3 * kMaxTriangles) throw BadFile("an accessor has too many rows");
  const Json* index = find(place, {"bufferView"});
  if (!index || count == 0) return {width, std::vector<double>(width * count)};

  const std::string_view bytes = view(*index);
  const size_t row_size = width * type.size, first = size_or(place, "byteOffset", 0);
  size_t stride = size_or(item("bufferViews", *index), "byteStride", 0);
  if (stride == 0) stride = row_size;
  if (stride < row_size || stride > 256) throw BadFile("a buffer view has an impossible stride");
  if (first + (count - 1) * stride + row_size > bytes.size()) {
    throw BadFile("an accessor reaches past the end of its buffer view");
  }
  Table table{width, std::vector<double>(width * count)};
  for (size_t row = 0; row < count; ++row) {
    for (size_t k = 0; k < width; ++k) {
      table.values[row * width + k] = type.load(&bytes[first + row * stride + k * type.size]);
    }
  }
  if (normalized) normalize(table, type);
  return table;
}

Table GltfFile::accessor(const Json& index) {
  const Json& source = item("accessors", index);
  const size_t type = to_size(source.at("componentType")), width = width_of(source.at("type"));
  const bool normalized = source.value("normalized", false);
  Table table = read_rows(source, type, width, to_size(source.at("count")), normalized);
  if (const Json* sparse = find(source, {"sparse"})) {
    const size_t count = to_size(sparse->at("count"));
    if (count > table.rows()) throw BadFile("a sparse accessor has too many rows");
    const Json& where = sparse->at("indices");
    const Table rows = read_rows(where, to_size(where.at("componentType")), 1, count, false);
    const Table changes = read_rows(sparse->at("values"), type, width, count, normalized);
    for (size_t i = 0; i < count; ++i) {
      const double row = rows.values[i];
      if (!(row >= 0 && row < double(table.rows()))) throw BadFile("a sparse index is too great");
      std::copy_n(changes[i], width, &table.values[size_t(row) * width]);
    }
  }
  return table;
}

PrimitiveData GltfFile::primitive(const Json& primitive) {
  PrimitiveData data;
  const Json* packed = find(primitive, {"extensions", "KHR_draco_mesh_compression"});
  DracoMesh draco;
  if (packed) {
    draco = decode_draco(view(packed->at("bufferView")));
    data.indices = Table{1, std::move(draco.indices)};
  } else if (const Json* indices = find(primitive, {"indices"})) {
    data.indices = accessor(*indices);
  }
  for (const auto& [name, index] : primitive.at("attributes").get_ref<const Json::object_t&>()) {
    if (name == "TANGENT" || name.starts_with('_')) continue;
    const Json* id = packed ? find(*packed, {"attributes", name.c_str()}) : nullptr;
    if (!id) {
      data.attributes[name] = accessor(index);
      continue;
    }
    const DracoMesh::Attribute& found = draco.attributes[to_size(*id)];
    if (found.width == 0) throw BadFile("its Draco data lacks " + name);
    Table& table = data.attributes[name] = {found.width, found.values};
    const Json& source = item("accessors", index);
    if (source.value("normalized", false)) {
      normalize(table, component_type(to_size(source.at("componentType"))));
    }
  }
  return data;
}

}  // namespace rubble::importing
