#include "breaking/makeup.hpp"

#include <algorithm>
#include <utility>

#include "solver/zones.hpp"

namespace rubble::breaking {
namespace {

/// However many zones overlap, strengths stay far from a float's limits.
constexpr float kWeakest = 1e-9f, kStrongest = 1e9f;

float product(float a, float b) {
  return std::max(a, b) == kUnbreakable ? kUnbreakable : std::clamp(a * b, kWeakest, kStrongest);
}

}  // namespace

Makeup::Makeup(const Collection& collection, const DestructibleOptions& options)
    : stuffs{options.material},
      level_strengths(options.level_strengths),
      physical(options.damage_thresholds.empty()),
      piece_stuffs(collection.pieces().size()),
      strengths(collection.pieces().size(), 1) {
  level_strengths.resize(std::max<size_t>(collection.level_count(), level_strengths.size()), 1);
  ZoneFinder finder(collection.data());
  for (const Zone& zone : options.zones) {
    if (zone.material) stuffs.push_back(*zone.material);
    for (const uint32_t piece : finder.pieces_in(zone)) {
      if (zone.material) piece_stuffs[piece] = uint32_t(stuffs.size() - 1);
      strengths[piece] = product(strengths[piece], zone.strength);
    }
  }
  for (Material& stuff : stuffs)
    stuff.grain.direction = multiply(stuff.grain.direction, options.scale);
}

}  // namespace rubble::breaking
