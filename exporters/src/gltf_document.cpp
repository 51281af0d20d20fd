#include "gltf_document.hpp"

#include <algorithm>
#include <sstream>

#include "job.hpp"
#include "utf8.hpp"

namespace rubble::exporting {
namespace {

double unit(float value) { return std::clamp(value, 0.0f, 1.0f); }

int wrap_code(Wrap wrap) {
  if (wrap == Wrap::Clamp) return TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
  return wrap == Wrap::Mirror ? TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT
                              : TINYGLTF_TEXTURE_WRAP_REPEAT;
}

uint64_t padded(uint64_t size) { return (size + 3) / 4 * 4; }

std::string little_endian(uint64_t word) {
  return {char(word), char(word >> 8), char(word >> 16), char(word >> 24)};
}

}  // namespace

GltfDocument::GltfDocument(uint64_t max_size) : max_size_(max_size) {
  model.asset.generator = "rubble";
  model.defaultScene = 0;
  model.scenes.emplace_back().name = "scene";
}

int GltfDocument::type_of(size_t width) {
  switch (width) {
    case 1: return TINYGLTF_TYPE_SCALAR;
    case 2: return TINYGLTF_TYPE_VEC2;
    case 3: return TINYGLTF_TYPE_VEC3;
    case 4: return TINYGLTF_TYPE_VEC4;
    default: return TINYGLTF_TYPE_MAT4;
  }
}

void GltfDocument::check_size(uint64_t size) const {
  if (size <= max_size_) return;
  throw Failure(
      "it would be larger than the 4 GB that a .glb can hold; use fewer pieces or frames");
}

int GltfDocument::add_view(int target, size_t stride) {
  tinygltf::BufferView view;
  view.buffer = 0;
  view.target = target;
  view.byteStride = target == TINYGLTF_TARGET_ARRAY_BUFFER ? stride : 0;
  views_.emplace_back();
  return add(model.bufferViews, view);
}

void GltfDocument::append(int view, std::span<const std::byte> bytes) {
  check_size(size_ += bytes.size());
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  views_[view].insert(views_[view].end(), first, first + bytes.size());
}

int GltfDocument::add_accessor(std::span<const std::byte> bytes, size_t row_size, int component,
                               int type, int target) {
  // Accessors of one kind share a view, but only so far: tinygltf writes their offsets as ints.
  constexpr size_t kFullView = 64 << 20;
  const auto [open, is_new] = open_views_.try_emplace({target, row_size});
  if (is_new || views_[open->second].size() > kFullView) open->second = add_view(target, row_size);

  tinygltf::Accessor accessor;
  accessor.bufferView = open->second;
  accessor.byteOffset = views_[open->second].size();
  accessor.componentType = component;
  accessor.type = type;
  accessor.count = bytes.size() / row_size;
  append(open->second, bytes);
  return add(model.accessors, std::move(accessor));
}

int GltfDocument::add_indices(const Mesh& mesh) {
  constexpr int kTarget = TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER;
  if (mesh.positions.size() > UINT16_MAX) {
    return add_accessor(std::as_bytes(std::span(mesh.triangles)), sizeof(uint32_t),
                        TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, TINYGLTF_TYPE_SCALAR, kTarget);
  }
  std::vector<uint16_t> small;
  for (const Triangle& t : mesh.triangles) small.insert(small.end(), t.begin(), t.end());
  return add_accessor(std::as_bytes(std::span(small)), sizeof(uint16_t),
                      TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, TINYGLTF_TYPE_SCALAR, kTarget);
}

int GltfDocument::add_joints(const std::vector<std::array<uint16_t, 4>>& joints) {
  return add_accessor(std::as_bytes(std::span(joints)), sizeof(joints[0]),
                      TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, TINYGLTF_TYPE_VEC4,
                      TINYGLTF_TARGET_ARRAY_BUFFER);
}

tinygltf::Primitive GltfDocument::add_triangles(const Mesh& mesh) {
  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.indices = add_indices(mesh);
  primitive.attributes["POSITION"] = add_floats(mesh.positions, TINYGLTF_TARGET_ARRAY_BUFFER);
  const Bounds bounds = bounds_of(mesh);
  model.accessors.back().minValues = numbers(bounds.low);
  model.accessors.back().maxValues = numbers(bounds.high);
  return primitive;
}

tinygltf::Primitive GltfDocument::add_primitive(const Surface& surface, const Mesh& owner) {
  const Mesh& mesh = surface.mesh;
  tinygltf::Primitive primitive = add_triangles(mesh);
  const auto add_attribute = [&](const std::string& name, const auto& rows) {
    if (!rows.empty()) primitive.attributes[name] = add_floats(rows, TINYGLTF_TARGET_ARRAY_BUFFER);
  };
  add_attribute("NORMAL", mesh.normals);
  add_attribute("TANGENT", surface.tangents);
  add_attribute("COLOR_0", mesh.colors);
  for (size_t set = 0; set < mesh.uv_sets.size(); ++set) {
    add_attribute("TEXCOORD_" + std::to_string(set), mesh.uv_sets[set]);
  }
  // A surface with no material gets one all the same: glTF's own default is a white metal.
  const auto [entry, is_new] = materials_.try_emplace(
      {surface.material == kNoMaterial ? nullptr : &owner, surface.material});
  if (is_new) entry->second = add_material(material_of(owner, surface.material), owner);
  primitive.material = entry->second;
  return primitive;
}

int GltfDocument::add_image(const Texture& texture) {
  const auto [entry, is_new] = images_.try_emplace(bytes_of(texture));
  if (!is_new) return entry->second;
  tinygltf::Image image;
  image.name = valid_utf8(texture.name);
  image.mimeType = is_png(texture) ? "image/png" : "image/jpeg";
  image.bufferView = add_view(0, 0);
  append(image.bufferView, std::as_bytes(std::span(texture.bytes)));
  return entry->second = add(model.images, std::move(image));
}

int GltfDocument::add_texture(const TextureSlot& slot, const Mesh& owner) {
  const auto [sampler, new_sampler] = samplers_.try_emplace({slot.wrap_u, slot.wrap_v});
  if (new_sampler) {
    tinygltf::Sampler made;
    made.wrapS = wrap_code(slot.wrap_u);
    made.wrapT = wrap_code(slot.wrap_v);
    sampler->second = add(model.samplers, made);
  }
  tinygltf::Texture texture;
  texture.source = add_image(owner.textures[slot.texture]);
  texture.sampler = sampler->second;
  const auto [entry, is_new] = textures_.try_emplace({texture.source, texture.sampler});
  if (is_new) entry->second = add(model.textures, texture);
  return entry->second;
}

int GltfDocument::add_material(const SurfaceMaterial& m, const Mesh& owner) {
  tinygltf::Material out;
  out.name = m.name.empty() ? "material" : valid_utf8(m.name);
  tinygltf::PbrMetallicRoughness& pbr = out.pbrMetallicRoughness;
  const Color base = m.base_color;
  pbr.baseColorFactor = {unit(base.r), unit(base.g), unit(base.b), unit(base.a)};
  pbr.metallicFactor = unit(m.metallic);
  pbr.roughnessFactor = unit(m.roughness);
  out.emissiveFactor = {unit(m.emissive.r), unit(m.emissive.g), unit(m.emissive.b)};
  out.doubleSided = m.double_sided;
  if (m.alpha_mode == AlphaMode::Blend) out.alphaMode = "BLEND";
  if (m.alpha_mode == AlphaMode::Mask) {
    out.alphaMode = "MASK";
    out.alphaCutoff = std::max(m.alpha_cutoff, 0.0f);
  }
  if (m.transmission > 0) {
    const std::string extension = "KHR_materials_transmission";
    out.extensions[extension] = tinygltf::Value(
        tinygltf::Value::Object{{"transmissionFactor", tinygltf::Value(unit(m.transmission))}});
    std::vector<std::string>& used = model.extensionsUsed;
    if (std::find(used.begin(), used.end(), extension) == used.end()) used.push_back(extension);
  }

  const auto set_map = [&](auto& info, const TextureSlot& slot) {
    if (!is_usable(slot, owner)) return;
    info.index = add_texture(slot, owner);
    info.texCoord = int(slot.uv_set);
  };
  set_map(pbr.baseColorTexture, m.base_color_map);
  set_map(pbr.metallicRoughnessTexture, m.metallic_roughness_map);
  set_map(out.normalTexture, m.normal_map);
  set_map(out.occlusionTexture, m.occlusion_map);
  set_map(out.emissiveTexture, m.emissive_map);
  return add(model.materials, std::move(out));
}

std::string GltfDocument::to_json(uint64_t buffer_size) {
  std::ostringstream stream;
  stream.exceptions(std::ios::badbit);  // Or running out of memory would cut the text short.
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, false)) {
    throw Failure("tinygltf could not write it");
  }
  model = {};
  // tinygltf is not given the buffer, of which it would make several copies.
  std::string json = std::move(stream).str();
  json.resize(json.rfind('}'));
  if (buffer_size > 0) json += R"(,"buffers":[{"byteLength":)" + std::to_string(buffer_size) + "}]";
  if (!extras.empty()) json.append(R"(,"extras":)").append(extras);
  return json += '}';
}

void GltfDocument::write(Output& output) {
  uint64_t buffer_size = 0;
  for (size_t i = 0; i < views_.size(); ++i) {
    model.bufferViews[i].byteOffset = buffer_size;
    model.bufferViews[i].byteLength = views_[i].size();
    buffer_size += padded(views_[i].size());
  }
  std::string json = to_json(buffer_size);
  json.resize(padded(json.size()), ' ');

  constexpr uint64_t kVersion = 2, kFileHeader = 12, kChunkHeader = 8;
  const uint64_t size =
      kFileHeader + kChunkHeader + json.size() + (buffer_size > 0 ? kChunkHeader + buffer_size : 0);
  check_size(size);
  output.write("glTF" + little_endian(kVersion) + little_endian(size));
  output.write(little_endian(json.size()) + "JSON");
  output.write(json);
  if (buffer_size > 0) output.write(little_endian(buffer_size) + "BIN" + '\0');
  for (const std::vector<unsigned char>& view : views_) {
    output.write({reinterpret_cast<const char*>(view.data()), view.size()});
    output.write(std::string(padded(view.size()) - view.size(), '\0'));
  }
}

}  // namespace rubble::exporting
