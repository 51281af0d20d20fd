#include "finish/interior.hpp"

#include <algorithm>

namespace rubble::cutting {
namespace {

constexpr Color kStone{0.42f, 0.39f, 0.34f, 1};

template <class T>
uint32_t find_or_add(std::vector<T>& all, const T& wanted) {
  const auto index = uint32_t(std::ranges::find(all, wanted) - all.begin());
  if (index == all.size()) all.push_back(wanted);
  return index;
}

}  // namespace

Result<void> validate_interior(const Interior& interior) {
  const Color color = interior.color.value_or(Color{});
  for (const float channel : {color.r, color.g, color.b, color.a})
    if (!(channel >= 0 && channel <= 1))
      return Error{"each channel of the interior color must be from 0 to 1"};
  if (!(interior.texture_size >= 1e-9f && interior.texture_size <= 1e9f))
    return Error{"the interior texture size must be from 1e-9 to 1e9 m"};
  const std::vector<uint8_t>& bytes = interior.texture.bytes;
  const std::string_view file(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (file.empty() || file.starts_with("\x89PNG\r\n\x1a\n") || file.starts_with("\xff\xd8\xff"))
    return {};
  const std::string& name = interior.texture.name;
  return Error{"the interior texture " + (name.empty() ? "" : name + " ") +
               "is not a PNG or JPEG image"};
}

uint32_t add_interior(Mesh& mesh, const Interior& interior) {
  const bool textured = !interior.texture.bytes.empty();
  SurfaceMaterial material{.name = "interior",
                           .base_color = interior.color.value_or(textured ? Color{} : kStone)};
  if (material.base_color.a < 1) material.alpha_mode = AlphaMode::Blend;
  if (textured)
    material.base_color_map.texture = int32_t(find_or_add(mesh.textures, interior.texture));
  return find_or_add(mesh.materials, material);
}

}  // namespace rubble::cutting
