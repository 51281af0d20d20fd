#include "sweep_and_prune.hpp"

#include <algorithm>

namespace rubble::bench {
namespace {

constexpr auto kStartsBefore = [](const Move& a, const Move& b) {
  return a.box.low.x < b.box.low.x;
};

/// Against those of `later` that start before `one` ends.
void sweep(const Move& one, std::span<const Move> later, PairSum& pairs) {
  const Bounds a = one.box;
  for (const Move& other : later) {
    const Bounds& b = other.box;
    if (b.low.x > a.high.x) return;
    // One branch rather than four, which would be mispredicted.
    const int overlaps = int(a.low.y <= b.high.y) + int(b.low.y <= a.high.y) +
                         int(a.low.z <= b.high.z) + int(b.low.z <= a.high.z);
    if (overlaps == 4) pairs.add(one.id, other.id);
  }
}

}  // namespace

void SweepAndPrune::step(std::span<const Move> moves, PairSum& pairs) {
  for (const Move& move : moves) has_moved_[move.id] = true;
  std::erase_if(still_, [&](const Move& move) { return has_moved_[move.id]; });
  for (const Move& move : moves) has_moved_[move.id] = false;
  moved_.assign(moves.begin(), moves.end());
  std::ranges::sort(moved_, kStartsBefore);

  merged_.clear();
  for (std::span<const Move> moved = moved_, still = still_; !moved.empty() || !still.empty();) {
    const bool moves_first = still.empty() || (!moved.empty() && kStartsBefore(moved[0], still[0]));
    std::span<const Move>& from = moves_first ? moved : still;
    merged_.push_back(from[0]);
    from = from.subspan(1);
    sweep(merged_.back(), moved, pairs);
    if (moves_first) sweep(merged_.back(), still, pairs);
  }
  std::swap(still_, merged_);
}

}  // namespace rubble::bench
