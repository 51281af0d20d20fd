#include "gltf.hpp"
#include "textures.hpp"
#include "uri.hpp"

namespace rubble::importing {
namespace {

Color color_or_white(const Json& object, const char* key) {
  const auto c = numbers_or<4>(object, key, {1, 1, 1, 1});
  return {float(c[0]), float(c[1]), float(c[2]), float(c[3])};
}

Vec2 pair_or(const Json& object, const char* key, double otherwise) {
  const auto v = numbers_or<2>(object, key, {otherwise, otherwise});
  return {float(v[0]), float(v[1])};
}

Wrap wrap_of(const Json& sampler, const char* key) {
  constexpr size_t kClamp = 33071, kMirror = 33648;
  const size_t code = size_or(sampler, key, 0);
  return code == kClamp ? Wrap::Clamp : code == kMirror ? Wrap::Mirror : Wrap::Repeat;
}

}  // namespace

uint32_t GltfMaterials::add(const Json& index) {
  const Json& source = file_.item("materials", index);
  const auto [entry, is_new] = materials_.try_emplace(to_size(index));
  if (!is_new) return entry->second;

  DraftMaterial m;
  m.name = source.value("name", "");
  m.metallic = 1;
  if (const Json* old = find(source, {"extensions", "KHR_materials_pbrSpecularGlossiness"})) {
    m.base_color = color_or_white(*old, "diffuseFactor");
    m.metallic = 0;
    m.roughness = 1 - old->value("glossinessFactor", 1.0f);
    read_map(find(*old, {"diffuseTexture"}), m, &SurfaceMaterial::base_color_map);
  } else if (const Json* pbr = find(source, {"pbrMetallicRoughness"})) {
    m.base_color = color_or_white(*pbr, "baseColorFactor");
    m.metallic = pbr->value("metallicFactor", 1.0f);
    m.roughness = pbr->value("roughnessFactor", 1.0f);
    read_map(find(*pbr, {"baseColorTexture"}), m, &SurfaceMaterial::base_color_map);
    read_map(find(*pbr, {"metallicRoughnessTexture"}), m, &SurfaceMaterial::metallic_roughness_map);
  }
  read_map(find(source, {"normalTexture"}), m, &SurfaceMaterial::normal_map);
  read_map(find(source, {"occlusionTexture"}), m, &SurfaceMaterial::occlusion_map);
  read_map(find(source, {"emissiveTexture"}), m, &SurfaceMaterial::emissive_map);

  const auto glow = numbers_or<3>(source, "emissiveFactor", {0, 0, 0});
  m.emissive = {float(glow[0]), float(glow[1]), float(glow[2]), 1};
  const std::string mode = source.value("alphaMode", "");
  m.alpha_mode = mode == "MASK"    ? AlphaMode::Mask
                 : mode == "BLEND" ? AlphaMode::Blend
                                   : AlphaMode::Opaque;
  m.alpha_cutoff = source.value("alphaCutoff", 0.5f);
  m.double_sided = source.value("doubleSided", false);
  if (const Json* glass = find(source, {"extensions", "KHR_materials_transmission"})) {
    m.transmission = glass->value("transmissionFactor", 0.0f);
  }
  return entry->second = draft_.add_material(std::move(m));
}

void GltfMaterials::read_map(const Json* info, DraftMaterial& material,
                             TextureSlot SurfaceMaterial::*map) {
  if (!info) return;
  const Json& texture = file_.item("textures", info->at("index"));
  const Json* image = find(texture, {"source"});
  if (!image) {
    return draft_.warn("a texture of material " + material.name +
                       " is left out: it has no PNG or JPEG image");
  }
  TextureSlot& slot = material.*map;
  slot.texture = add_image(*image);
  slot.uv_set = uint32_t(size_or(*info, "texCoord", 0));
  if (const Json* index = find(texture, {"sampler"})) {
    const Json& sampler = file_.item("samplers", *index);
    slot.wrap_u = wrap_of(sampler, "wrapS");
    slot.wrap_v = wrap_of(sampler, "wrapT");
  }
  if (const Json* moved = find(*info, {"extensions", "KHR_texture_transform"})) {
    slot.uv_set = uint32_t(size_or(*moved, "texCoord", slot.uv_set));
    material.uv_transforms.emplace_back(
        map, UvTransform::from_top_left(pair_or(*moved, "scale", 1), moved->value("rotation", 0.0),
                                        pair_or(*moved, "offset", 0)));
  }
}

int32_t GltfMaterials::add_image(const Json& index) {
  const Json& image = file_.item("images", index);
  const auto [entry, is_new] = images_.try_emplace(to_size(index), -1);
  if (!is_new) return entry->second;

  std::string name = image.value("name", "image " + std::to_string(entry->first));
  if (const Json* view = find(image, {"bufferView"})) {
    return entry->second = add_texture(draft_, name, file_.view(*view));
  }
  const std::string uri = image.value("uri", "");
  if (!uri.starts_with("data:")) name = percent_decoded(uri);
  const auto bytes = file_.fetch(uri);
  return entry->second = bytes ? add_texture(draft_, name, *bytes)
                               : leave_out_texture(draft_, name, bytes.error());
}

}  // namespace rubble::importing
