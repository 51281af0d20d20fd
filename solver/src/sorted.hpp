#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace rubble {

template <class T>
void sort_and_unique(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// As std::ranges::equal_range, whose result clang 14 cannot compile with libstdc++ 12.
template <class T>
std::span<const T> equal_span(const std::vector<T>& sorted, const auto& key, auto key_of) {
  return {std::ranges::lower_bound(sorted, key, {}, key_of),
          std::ranges::upper_bound(sorted, key, {}, key_of)};
}

}  // namespace rubble
