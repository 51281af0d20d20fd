// glTF's two kinds of compression, through their makers' libraries.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rubble::importing {

struct DracoMesh {
  struct Attribute {
    size_t width = 0;
    std::vector<double> values;  ///< Whole numbers are not normalised.
  };
  std::vector<double> indices;
  std::map<size_t, Attribute> attributes;  ///< By their ids.
};

DracoMesh decode_draco(std::string_view data);

/// `count` rows of `stride` bytes. The mode and filter are named as in EXT_meshopt_compression.
std::string decode_meshopt(std::string_view data, size_t count, size_t stride,
                           std::string_view mode, std::string_view filter);

}  // namespace rubble::importing
