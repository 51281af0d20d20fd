// Finding the positions that are equal.
#pragma once

#include <cstdint>
#include <rubble/math.hpp>
#include <span>
#include <vector>

namespace rubble {

/// For each position, the first that equals it.
std::vector<uint32_t> first_equal(std::span<const Vec3> positions);

struct Welded {
  std::vector<Vec3> positions;    ///< Distinct, in the order that they first appear.
  std::vector<uint32_t> numbers;  ///< For each position given, in `positions`.
};

Welded welded(std::span<const Vec3> positions);

}  // namespace rubble
