// What both sides work out from a destructible.
#pragma once

#include <rubble/world.hpp>

#include "replication/pose.hpp"

namespace rubble::replication {

/// Of all that shapes a simulation, which leaves out the mesh. Never zero.
uint64_t fingerprint_of(const Collection& collection);

/// A destructible's clusters, in the order of their first pieces.
struct Layout {
  static constexpr uint32_t kRemoved = ~0u;

  struct Cluster {
    uint32_t first = 0, count = 0;  ///< Its lowest piece, and how many it has.
    Vec3 center{};                  ///< Of its volume, in the collection's frame.
    float size = 0, radius = 0;     ///< m
  };

  Layout() = default;
  /// The destructible must exist.
  Layout(const World& world, DestructibleId destructible);

  std::vector<Cluster> clusters;
  std::vector<uint32_t> cluster_of;  ///< For each piece.
  std::vector<uint8_t> anchored;     ///< For each piece.
};

}  // namespace rubble::replication
