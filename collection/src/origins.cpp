#include "collection/origins.hpp"

#include <string_view>

namespace rubble::cutting {

std::vector<Array> inherit_extras(const std::vector<Array>& extras, const Origins& origins) {
  const std::pair<std::string_view, std::span<const uint32_t>> groups[] = {
      {"vertex.", origins.vertices},
      {"triangle.", origins.triangles},
      {"piece.", origins.pieces},
      {"bond.", origins.bonds},
      {"hull.", origins.hulls}};
  std::vector<Array> result = extras;
  for (Array& array : result) {
    for (const auto& group : groups) {
      if (!array.name.starts_with(group.first)) continue;
      const std::span<const uint32_t> rows = group.second;
      const size_t width = array.width;
      const auto rearrange = [&]<class T>(std::vector<T>& values) {
        const std::vector<T> before = std::exchange(values, std::vector<T>(rows.size() * width));
        for (size_t i = 0; i < rows.size(); ++i)
          if (rows[i] != kNone) std::copy_n(&before[rows[i] * width], width, &values[i * width]);
      };
      std::visit(rearrange, array.values);
    }
  }
  return result;
}

}  // namespace rubble::cutting
