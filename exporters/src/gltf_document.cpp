#include "gltf_document.hpp"

#include <algorithm>
#include <sstream>

#include "job.hpp"
#include "surface.hpp"
#include "utf8.hpp"

namespace rubble::exporting {
namespace {

double unit(float value) { return std::clamp(value, 0.0f, 1.0f); }

int wrap_code(Wrap wrap) {
  if (wrap == Wrap::Clamp) return TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
  return wrap == Wrap::Mirror ? TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT
                              : TINYGLTF_TEXTURE_WRAP_REPEAT;
}

}  // namespace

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

int GltfDocument::add_image(const Texture& texture) {
  const std::string_view file(reinterpret_cast<const char*>(texture.bytes.data()),
                              texture.bytes.size());
  const auto [entry, is_new] = images_.try_emplace(file);
  if (!is_new) return entry->second;
  const bool png = file.starts_with("\x89PNG\r\n\x1a\n");
  if (!png && !file.starts_with("\xff\xd8\xff")) {
    throw Failure("texture " + texture.name + " is not a PNG or JPEG image");
  }
  tinygltf::Image image;
  image.name = valid_utf8(texture.name);
  image.mimeType = png ? "image/png" : "image/jpeg";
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

std::string GltfDocument::to_glb() {
  std::vector<unsigned char> data;
  data.reserve(size_ + 3 * views_.size());
  for (size_t i = 0; i < views_.size(); ++i) {
    const std::vector<unsigned char> view = std::move(views_[i]);
    data.resize((data.size() + 3) / 4 * 4);
    model.bufferViews[i].byteOffset = data.size();
    model.bufferViews[i].byteLength = view.size();
    data.insert(data.end(), view.begin(), view.end());
  }
  check_size(data.size());
  if (!data.empty()) model.buffers.emplace_back().data = std::move(data);
  model.asset.generator = "rubble";

  std::ostringstream stream;
  stream.exceptions(std::ios::badbit);  // Or running out of memory would cut the file short.
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, true)) {
    throw Failure("tinygltf could not write it");
  }
  model = {};
  std::string file = std::move(stream).str();
  check_size(file.size());
  return file;
}

}  // namespace rubble::exporting
