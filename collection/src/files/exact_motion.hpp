// The motion encoding "exact". A frame lists only the tracks that changed, by the XOR of their
// bits, so a sleeping piece costs nothing and a reader can step either way. Frames are in blocks,
// each of which starts afresh from zeros, so a seek never decodes more than one.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <rubble/cache.hpp>
#include <string_view>
#include <vector>

#include "core/container.hpp"

namespace rubble::files {

constexpr std::string_view kExactMotion = "exact";

using TransformBits = std::array<uint32_t, 7>;

/// Every track at one frame.
struct TrackBits {
  explicit TrackBits(size_t count) : transforms(count), scales(count) {}
  std::vector<TransformBits> transforms;
  std::vector<uint32_t> scales;  ///< By their XOR with the bits of 1.
};

/// One block's changes, frame after frame.
struct Changes {
  std::vector<uint32_t> skips;  ///< How many unchanged tracks come before this one.
  std::vector<TransformBits> transforms;
  std::vector<uint32_t> scales;
};

class ExactMotionWriter {
 public:
  /// A frame may have more tracks than the last.
  void add(const CacheFrame& frame, ContainerWriter& writer);
  /// Writes the frames that are still held.
  void flush(ContainerWriter& writer);

 private:
  TrackBits last_{0};
  Changes changes_;
  std::vector<uint32_t> change_counts_;  // For each frame of the block.
};

class ExactMotionReader {
 public:
  static Result<std::unique_ptr<ExactMotionReader>> open(const ContainerReader& reader,
                                                         size_t track_count);

  uint32_t frame_count() const { return block_starts_.back(); }
  /// From any threads. `index` must be below frame_count().
  Result<CacheFrame> frame(uint32_t index);

 private:
  /// A decoded block, with the frames before `next_frame` applied.
  struct Cursor {
    size_t block;
    uint32_t next_frame;
    Changes changes;
    TrackBits tracks;
  };

  ExactMotionReader(ContainerReader reader, size_t track_count)
      : reader_(std::move(reader)), track_count_(track_count) {}
  Result<Cursor> take_cursor(size_t block);
  Result<Cursor> read_block(size_t block) const;
  Result<std::vector<uint32_t>> read_scales(uint64_t first, uint64_t count) const;
  void keep_cursor(Cursor cursor);
  bool toggle_frame(Cursor& cursor, uint32_t frame) const;

  ContainerReader reader_;
  size_t track_count_;
  std::vector<uint32_t> block_starts_{0};  // Each block's first frame, then the end.
  std::vector<uint64_t> frame_starts_{0};  // Each frame's first change, then the end.

  std::mutex mutex_;
  std::vector<Cursor> idle_;  // The last used is last.
};

}  // namespace rubble::files
