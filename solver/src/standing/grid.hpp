// A network of rigid nodes and springs, as a matrix.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "standing/screw.hpp"

namespace rubble::standing {

/// Effort is counted, never timed. One is about that of applying one spring.
using Work = int64_t;

inline constexpr uint32_t kNoNode = ~0u;

struct Grid {
  struct Edge {
    uint32_t lower;  ///< The node at its other end.
    Stiffness stiffness;
  };
  /// Springs from a node to what does not move.
  struct Footing {
    uint32_t node;
    Block stiffness;
  };

  uint32_t size() const { return uint32_t(starts.size()) - 1; }
  /// To the nodes before it.
  std::span<const Edge> edges_of(uint32_t node) const {
    return {edges.data() + starts[node], edges.data() + starts[node + 1]};
  }
  /// The loads that hold the nodes at these motions.
  void apply(std::span<const Screw> motions, std::span<Screw> loads) const;
  /// Each node's stiffness while the others are held.
  std::vector<Block> diagonal() const;
  /// Welds neighbours into rigid groups, which are the nodes of the result. `groups` gets that of
  /// each node, or kNoNode if it has no neighbour.
  Grid coarsened(std::vector<uint32_t>& groups) const;

  std::vector<uint32_t> starts{0};  ///< Of each node's edges, and the end of the last one's.
  std::vector<Edge> edges;
  std::vector<Footing> footings;
};

/// Lists of numbers under keys, each in the order in which it was filled.
class Buckets {
 public:
  /// `fill(add)` is called twice, and must make the same calls of add(key, value) each time.
  template <class Fill>
  Buckets(size_t keys, const Fill& fill) : starts_(keys + 2) {
    fill([&](uint32_t key, uint32_t) { ++starts_[key + 2]; });
    for (size_t key = 2; key < starts_.size(); ++key) starts_[key] += starts_[key - 1];
    values_.resize(starts_.back());
    fill([&](uint32_t key, uint32_t value) { values_[starts_[key + 1]++] = value; });
  }

  std::span<const uint32_t> operator[](uint32_t key) const {
    return {values_.data() + starts_[key], values_.data() + starts_[key + 1]};
  }

 private:
  std::vector<uint32_t> starts_, values_;
};

}  // namespace rubble::standing
