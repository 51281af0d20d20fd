// The set of unordered pairs of colliders that are tracked.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/memory.hpp"

namespace rubble::dynamics {

/// Changes wait for catch_up(), which can run beside other work.
class PairKeys {
 public:
  /// For a pair that is not there.
  void insert(uint32_t a, uint32_t b) { coming_.push_back(key_of(a, b)); }
  /// For a pair that was there at the last catch_up().
  void erase(uint32_t a, uint32_t b) { going_.push_back(key_of(a, b)); }
  void catch_up();
  void make_room(size_t count);

  bool contains(uint32_t a, uint32_t b) const { return keys_[find(key_of(a, b))] != kEmpty; }
  /// Makes a later contains() quick.
  void expect(uint32_t a, uint32_t b) const { prefetch(&keys_[home_of(key_of(a, b))]); }

  /// The table is mostly empty, and is built afresh.
  void transfer(auto& archive) {
    std::vector<uint64_t> keys;
    std::ranges::copy_if(keys_, std::back_inserter(keys),
                         [](uint64_t key) { return key != kEmpty; });
    archive(keys);
    if (archive.is_loading()) {
      coming_ = std::move(keys);
      catch_up();
    }
    archive(coming_, going_);
  }

 private:
  static constexpr uint64_t kEmpty = 0;
  static uint64_t key_of(uint32_t a, uint32_t b) {
    return uint64_t(std::min(a, b)) << 32 | std::max(a, b);
  }
  size_t home_of(uint64_t key) const { return key * 0x9e3779b97f4a7c15 >> shift_; }
  /// Where the key is, or would go.
  size_t find(uint64_t key) const {
    size_t slot = home_of(key);
    while (keys_[slot] != key && keys_[slot] != kEmpty) slot = (slot + 1) & (keys_.size() - 1);
    return slot;
  }
  void vacate(size_t hole);

  Block<uint64_t> keys_ = Block<uint64_t>(16, kEmpty);
  int shift_ = 60;
  size_t count_ = 0;
  std::vector<uint64_t> coming_, going_;
};

}  // namespace rubble::dynamics
