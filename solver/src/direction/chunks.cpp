#include "direction/chunks.hpp"

#include <algorithm>
#include <utility>

namespace rubble::direction {

void ChunkFinder::find_rim(const clusters::Destructible& owner, std::span<const uint32_t> struck,
                           uint32_t level) {
  const Collection& collection = owner.asset->collection;
  const auto together = [&](uint32_t a, uint32_t b, uint32_t at) {
    return at == collection.level_count() ||
           collection.chunk_of(a, at) == collection.chunk_of(b, at);
  };
  const auto visit = [&](uint32_t piece) {
    if (!std::exchange(seen_[piece], 1)) queue_.push_back(piece);
  };
  seen_.resize(std::max(seen_.size(), owner.pieces.size()));
  queue_.clear();
  rim_.clear();
  for (const uint32_t piece : struck) visit(piece);
  for (size_t next = 0; next < queue_.size();) {
    const uint32_t piece = queue_[next++];
    for (const clusters::Asset::Link& link : owner.asset->links_of(piece)) {
      if (owner.broken[link.bond]) continue;
      if (together(piece, link.piece, level))
        visit(link.piece);
      else if (together(piece, link.piece, level + 1) &&
               owner.fabric->seams[link.bond].is_breakable())
        rim_.push_back(link.bond);
    }
  }
  for (const uint32_t piece : queue_) seen_[piece] = 0;
}

void ChunkFinder::find(const clusters::Destructible& owner, std::span<const uint32_t> struck,
                       float impulse, Freeing& freeing) {
  const std::vector<float>& thresholds = owner.options.damage_thresholds;
  freeing.bonds.clear();
  freeing.cost = 0;
  for (uint32_t level = owner.asset->collection.level_count(); level-- > 0;) {
    find_rim(owner, struck, level);
    const size_t before = freeing.bonds.size();
    const float threshold = thresholds[std::min<size_t>(level, thresholds.size() - 1)];
    for (const uint32_t bond : rim_) {
      const float limit =
          threshold * owner.fabric->seams[bond].factor * (1 - owner.damage_of(bond));
      if (!(impulse > limit)) continue;
      freeing.bonds.push_back(bond);
      freeing.cost = std::max(freeing.cost, limit);
    }
    if (!rim_.empty() && freeing.bonds.size() == before) return;
  }
}

}  // namespace rubble::direction
