#include "collection/weld.hpp"

#include <bit>

namespace rubble {
namespace {

constexpr uint32_t kUnwelded = UINT32_MAX;

uint64_t hash_position(Vec3 p) {
  uint64_t hash = 0;
  for (const float value : {p.x, p.y, p.z})  // Adding zero turns -0 into 0.
    hash = (std::rotl(hash, 29) ^ std::bit_cast<uint32_t>(value + 0.0f)) * 0x9e3779b97f4a7c15;
  return hash;
}

}  // namespace

std::vector<uint32_t> first_equal(std::span<const Vec3> positions) {
  const auto bits = int(std::bit_width(2 * positions.size() + 1));
  std::vector<uint32_t> table(size_t(1) << bits, kUnwelded), first(positions.size());
  for (uint32_t i = 0; i < positions.size(); ++i) {
    size_t slot = hash_position(positions[i]) >> (64 - bits);
    while (table[slot] != kUnwelded && positions[table[slot]] != positions[i])
      slot = (slot + 1) & (table.size() - 1);
    if (table[slot] == kUnwelded) table[slot] = i;
    first[i] = table[slot];
  }
  return first;
}

Welded welded(std::span<const Vec3> positions) {
  Welded result{.numbers = first_equal(positions)};
  result.positions.reserve(positions.size());
  for (uint32_t i = 0; i < positions.size(); ++i) {
    const uint32_t first = result.numbers[i];
    result.numbers[i] = first == i ? uint32_t(result.positions.size()) : result.numbers[first];
    if (first == i) result.positions.push_back(positions[i]);
  }
  return result;
}

}  // namespace rubble
