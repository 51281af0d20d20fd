#include "importers/grey_image.hpp"

#include <stb_image.h>

#include <memory>
#include <rubble/import.hpp>

namespace rubble::importing {

Result<GreyImage> import_grey_image(const std::filesystem::path& path) {
  const Result<Texture> file = import_texture(path);
  if (!file) return file.error();
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<uint16_t, void (*)(void*)> pixels(
      stbi_load_16_from_memory(file->bytes.data(), int(file->bytes.size()), &width, &height,
                               &channels, 1),
      stbi_image_free);
  if (!pixels) return Error{path.string() + ": the image is damaged, or too large"};
  GreyImage image{uint32_t(width), std::vector<float>(size_t(width) * size_t(height))};
  for (size_t i = 0; i < image.values.size(); ++i) image.values[i] = float(pixels.get()[i]) / 65535;
  return image;
}

}  // namespace rubble::importing
