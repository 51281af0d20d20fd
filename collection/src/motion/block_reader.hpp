#pragma once

#include <cstdint>
#include <mutex>
#include <rubble/cache.hpp>
#include <utility>
#include <vector>

#include "motion/block.hpp"
#include "motion/cursor.hpp"

namespace rubble::motion {

class BlockReader {
 public:
  BlockReader(ContainerReader reader, float error) : reader_(std::move(reader)), error_(error) {}
  Result<void> open(size_t track_count);

  uint32_t frame_count() const { return uint32_t(starts_.back().frames); }
  /// In stored order, and from any threads. `index` must be below frame_count().
  Result<CacheFrame> frame(uint32_t index);

 private:
  /// The sum of the sizes of some blocks.
  struct Start {
    uint64_t frames = 0, statuses = 0, moves = 0;
    uint64_t of(uint32_t BlockSize::*count) const;
  };

  Result<Cursor> take_cursor(size_t block);
  void keep_cursor(size_t block, Cursor cursor);
  Result<CacheFrame> decode(const std::vector<Code>& codes) const;

  ContainerReader reader_;
  float error_;
  std::vector<Transform> origins_;
  std::vector<Start> starts_;  // Of each block, then the end.

  std::mutex mutex_;
  std::vector<std::pair<size_t, Cursor>> idle_;  // With their blocks. The last used is last.
};

}  // namespace rubble::motion
