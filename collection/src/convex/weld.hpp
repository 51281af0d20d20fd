#pragma once

#include <algorithm>
#include <numeric>
#include <rubble/math.hpp>
#include <span>
#include <tuple>
#include <vector>

namespace rubble::convex {

/// For each position, its number among the distinct ones.
inline std::vector<uint32_t> weld(std::span<const Vec3> positions) {
  const auto key = [&](uint32_t i) {
    return std::tie(positions[i].x, positions[i].y, positions[i].z);
  };
  std::vector<uint32_t> order(positions.size()), numbers(positions.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return key(a) < key(b); });
  for (size_t i = 1; i < order.size(); ++i)
    numbers[order[i]] = numbers[order[i - 1]] + (key(order[i]) != key(order[i - 1]));
  return numbers;
}

}  // namespace rubble::convex
