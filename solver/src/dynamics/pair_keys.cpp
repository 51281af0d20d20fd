#include "dynamics/pair_keys.hpp"

#include <bit>
#include <utility>

namespace rubble::dynamics {

void PairKeys::catch_up() {
  const auto drain = [&](std::vector<uint64_t>& keys, const auto& change) {
    constexpr size_t kAhead = 16;
    for (size_t i = 0; i < keys.size(); ++i) {
      if (i + kAhead < keys.size()) prefetch(&keys_[home_of(keys[i + kAhead])]);
      change(keys[i], find(keys[i]));
    }
    keys.clear();
  };
  count_ = count_ + coming_.size() - going_.size();
  drain(going_, [&](uint64_t, size_t slot) { vacate(slot); });
  make_room(count_);
  drain(coming_, [&](uint64_t key, size_t slot) { keys_[slot] = key; });
}

void PairKeys::make_room(size_t count) {
  if (2 * count <= keys_.size()) return;
  const size_t size = std::bit_ceil(2 * count);
  shift_ = 64 - std::countr_zero(size);
  for (const uint64_t key : std::exchange(keys_, Block<uint64_t>(size, kEmpty)))
    if (key != kEmpty) keys_[find(key)] = key;
}

void PairKeys::vacate(size_t hole) {
  // Later keys of the same run move back into the hole, unless that would put them before their
  // home.
  const size_t mask = keys_.size() - 1;
  for (size_t slot = (hole + 1) & mask; keys_[slot] != kEmpty; slot = (slot + 1) & mask) {
    if (((slot - home_of(keys_[slot])) & mask) < ((slot - hole) & mask)) continue;
    keys_[hole] = keys_[slot];
    hole = slot;
  }
  keys_[hole] = kEmpty;
}

}  // namespace rubble::dynamics
