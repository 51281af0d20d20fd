// Sort and sweep, for comparison. As in PhysX's box pruning (Pierre Terdiman), the boxes that moved
// are sorted along one axis and swept against each other, and then against those that did not,
// which stay sorted from step to step.
#pragma once

#include <span>

#include "workloads.hpp"

namespace rubble::bench {

/// Sums up a set of pairs, whatever their order.
struct PairSum {
  uint64_t count = 0, hash = 0;

  void add(uint32_t a, uint32_t b) {
    const uint64_t key = (uint64_t(std::min(a, b)) << 32 | std::max(a, b)) * 0x9e3779b97f4a7c15;
    hash += key ^ key >> 29;
    ++count;
  }
  friend bool operator==(const PairSum&, const PairSum&) = default;
};

class SweepAndPrune {
 public:
  explicit SweepAndPrune(size_t count) : has_moved_(count) {}
  /// Adds the overlapping pairs of which at least one moved.
  void step(std::span<const Move> moves, PairSum& pairs);

 private:
  std::vector<Move> still_, moved_, merged_;  // By their low x.
  std::vector<uint8_t> has_moved_;
};

}  // namespace rubble::bench
