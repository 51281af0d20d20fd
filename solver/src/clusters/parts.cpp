#include "clusters/parts.hpp"

#include <algorithm>

namespace rubble::clusters {
namespace {

constexpr uint32_t kUnset = ~0u;

}  // namespace

uint32_t PartFinder::root_of(uint32_t search) {
  while (searches_[search].parent != search)
    search = searches_[search].parent = searches_[searches_[search].parent].parent;
  return search;
}

void PartFinder::find(const Asset& asset, std::span<const uint8_t> broken,
                      std::span<const uint32_t> seeds, bool leave_one) {
  owners_.resize(std::max(owners_.size(), asset.link_ranges.size()), kUnset);
  queue_.clear();
  searches_.clear();
  for (const uint32_t seed : seeds) {
    if (owners_[seed] != kUnset) continue;
    owners_[seed] = uint32_t(searches_.size());
    searches_.push_back({owners_[seed], 1, 1, kUnset});
    queue_.push_back(seed);
  }

  size_t running = searches_.size();
  for (size_t next = 0; running > (leave_one ? 1 : 0); ++next) {
    const uint32_t root = root_of(owners_[queue_[next]]);
    Search& search = searches_[root];
    for (const Asset::Link& link : asset.links_of(queue_[next])) {
      if (broken[link.bond]) continue;
      if (owners_[link.piece] == kUnset) {
        owners_[link.piece] = root;
        queue_.push_back(link.piece);
        ++search.queued;
        ++search.size;
      } else if (const uint32_t met = root_of(owners_[link.piece]); met != root) {
        searches_[met].parent = root;
        search.queued += searches_[met].queued;
        search.size += searches_[met].size;
        --running;
      }
    }
    if (--search.queued == 0) --running;
  }
  collect(leave_one && running == 0);
}

void PartFinder::collect(bool leave_largest) {
  Search* largest = nullptr;
  const auto is_finished = [&](uint32_t index) {
    return searches_[index].parent == index && searches_[index].queued == 0;
  };
  for (uint32_t index = 0; leave_largest && index < searches_.size(); ++index)
    if (is_finished(index) && (!largest || searches_[index].size > largest->size))
      largest = &searches_[index];

  parts_.clear();
  uint32_t total = 0;
  for (uint32_t index = 0; index < searches_.size(); ++index) {
    if (!is_finished(index) || &searches_[index] == largest) continue;
    searches_[index].part = uint32_t(parts_.size());
    parts_.push_back({total, 0});
    total += searches_[index].size;
  }

  pieces_.resize(total);
  for (const uint32_t piece : queue_) {
    const uint32_t part = searches_[root_of(owners_[piece])].part;
    if (part != kUnset) pieces_[parts_[part].first + parts_[part].count++] = piece;
    owners_[piece] = kUnset;
  }
}

}  // namespace rubble::clusters
