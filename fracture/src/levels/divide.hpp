#pragma once

#include <rubble/math.hpp>

#include "collection/lists.hpp"

namespace rubble::cutting {

/// Bodies, and which of them are bonded.
struct Graph {
  struct Node {
    Vec3d center;
    double volume = 0;
  };
  std::vector<Node> nodes;
  Lists neighbours;
  std::vector<float> areas;  ///< Of the bond to each neighbour, in the order of their items.

  /// Some of the nodes, given in ascending order, and the bonds between them.
  Graph among(std::span<const uint32_t> members) const;
};

/// Divides a connected graph into `count` sets, no more than it has nodes. Each is connected, and
/// they have much the same volume and little area between them.
Partition divide(const Graph& graph, uint32_t count);

}  // namespace rubble::cutting
