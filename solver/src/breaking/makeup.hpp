// What a destructible's zones and options come to, piece by piece.
#pragma once

#include <rubble/collection.hpp>
#include <rubble/destructible.hpp>
#include <vector>

namespace rubble::breaking {

/// Instances of one scaled collection with equal makeups have equal fabrics.
struct Makeup {
  /// The options must be valid, and the collection scaled.
  Makeup(const Collection& collection, const DestructibleOptions& options);

  /// The destructible's own, and then that of each zone that has one. Their grain is scaled.
  std::vector<Material> stuffs;
  std::vector<float> level_strengths;  ///< For every level.
  bool physical = true;
  // For each piece.
  std::vector<uint32_t> piece_stuffs;
  std::vector<float> strengths;

  friend bool operator==(const Makeup&, const Makeup&) = default;
};

}  // namespace rubble::breaking
