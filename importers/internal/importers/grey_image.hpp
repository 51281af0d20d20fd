#pragma once

#include <cstdint>
#include <filesystem>
#include <rubble/result.hpp>
#include <vector>

namespace rubble::importing {

struct GreyImage {
  uint32_t width = 0;
  std::vector<float> values;  ///< Row after row from the top: 0 for black, 1 for white.
};

/// Reads what import_texture does, keeping all 16 bits of a PNG. Colours count by their brightness.
Result<GreyImage> import_grey_image(const std::filesystem::path& path);

}  // namespace rubble::importing
