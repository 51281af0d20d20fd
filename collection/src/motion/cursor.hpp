#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "motion/block.hpp"

namespace rubble::motion {

/// Walks through a block, either way.
class Cursor {
 public:
  /// Takes a block as it is in a file. None if its changes do not fit its frames and tracks.
  static std::optional<Cursor> create(Block block, size_t track_count);

  /// Counted from the block's first frame.
  const std::vector<Code>& at(uint32_t frame);

 private:
  Cursor(Block block, size_t track_count) : block_(std::move(block)), codes_(track_count) {}
  /// `sign` is 1 to make the changes of the frame at `next_`, and -1 to undo them.
  void apply(uint32_t sign);

  Block block_;  // With places for its skips, and its moves unpacked.
  std::vector<Code> codes_;
  BlockSize next_;  // How much has been applied.
};

}  // namespace rubble::motion
