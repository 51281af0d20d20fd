#include "textures.hpp"

#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <climits>
#include <core/file.hpp>
#include <memory>
#include <optional>
#include <rubble/import.hpp>

#include "text.hpp"

namespace rubble::importing {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> find_in_any_case(fs::path found, const fs::path& name) {
  std::error_code error;
  for (const fs::path& step : name) {
    fs::path best = fs::exists(found / step, error) ? found / step : fs::path();
    if (best.empty()) {
      const std::string wanted = lower_case(step.string());
      for (fs::directory_iterator entry(found, error), end; entry != end; entry.increment(error)) {
        if (lower_case(entry->path().filename().string()) != wanted) continue;
        if (best.empty() || entry->path() < best) best = entry->path();
      }
    }
    if (best.empty()) return {};
    found = best;
  }
  if (!fs::is_regular_file(found, error)) return {};
  return found;
}

/// The image as a PNG or JPEG file.
Result<std::vector<uint8_t>> portable_image(std::string_view file) {
  constexpr int64_t kMaxPixels = int64_t(16384) * 16384;
  const auto* bytes = reinterpret_cast<const uint8_t*>(file.data());
  int width = 0, height = 0, channels = 0;
  if (file.size() > INT_MAX ||
      !stbi_info_from_memory(bytes, int(file.size()), &width, &height, &channels)) {
    return Error{"it is not a PNG, JPEG, TGA, BMP, GIF, PSD, HDR or PNM image"};
  }
  const bool png = file.starts_with("\x89PNG"), jpeg = file.starts_with("\xff\xd8");
  if (png || jpeg) {
    if (file.rfind(png ? "IEND" : "\xff\xd9") == file.npos) return Error{"it is cut short"};
    return std::vector<uint8_t>(bytes, bytes + file.size());
  }

  if (std::abs(int64_t(width) * height) > kMaxPixels)
    return Error{"it is over the limit of 16384² pixels for converting"};
  const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
      stbi_load_from_memory(bytes, int(file.size()), &width, &height, &channels, 0),
      stbi_image_free);
  std::vector<uint8_t> converted;
  const auto keep = [](void* out, void* data, int size) {
    const auto* first = static_cast<const uint8_t*>(data);
    static_cast<std::vector<uint8_t>*>(out)->assign(first, first + size);
  };
  if (!pixels || width <= 0 || height <= 0 ||
      !stbi_write_png_to_func(keep, &converted, width, height, channels, pixels.get(), 0)) {
    return Error{"it is damaged"};
  }
  return converted;
}

}  // namespace

Result<std::string> read_companion(const fs::path& folder, std::string name) {
  std::replace(name.begin(), name.end(), '\\', '/');
  const fs::path whole = name, base = whole.filename();
  for (const fs::path& place : {whole, base, "textures" / base}) {
    if (const auto found = find_in_any_case(folder.empty() ? "." : folder, place)) {
      return read_file(*found);
    }
  }
  return Error{"the file is missing"};
}

int32_t leave_out_texture(Draft& draft, const std::string& name, const Error& why) {
  draft.warn("texture " + name + " is left out: " + why.message);
  return -1;
}

int32_t add_texture(Draft& draft, const std::string& name, std::string_view image_file) {
  auto image = portable_image(image_file);
  if (!image) return leave_out_texture(draft, name, image.error());
  std::vector<Texture>& textures = draft.mesh.textures;
  for (size_t i = 0; i < textures.size(); ++i) {
    if (textures[i].bytes == *image) return int32_t(i);
  }
  // Without its folders, which say more about the artist's disk than about the image.
  textures.push_back({name.substr(name.find_last_of("/\\") + 1), std::move(*image)});
  return int32_t(textures.size() - 1);
}

int32_t add_texture_file(Draft& draft, const std::string& name) {
  const auto [entry, is_new] = draft.texture_files.try_emplace(name, -1);
  if (is_new) {
    const auto file = read_companion(draft.path.parent_path(), name);
    entry->second =
        file ? add_texture(draft, name, *file) : leave_out_texture(draft, name, file.error());
  }
  return entry->second;
}

}  // namespace rubble::importing

rubble::Result<rubble::Texture> rubble::import_texture(const std::filesystem::path& path) try {
  const Result<std::string> file = read_file(path);
  if (!file) return file.error();
  auto image = importing::portable_image(*file);
  if (!image) return Error{path.string() + ": " + image.error().message};
  return Texture{path.filename().string(), *std::move(image)};
} catch (const std::bad_alloc&) {
  return Error{path.string() + ": there is not enough memory to read it"};
}
