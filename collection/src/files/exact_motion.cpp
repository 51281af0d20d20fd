#include "files/exact_motion.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <string>
#include <utility>

namespace rubble::files {
namespace {

const char* const kBlockFrames = "motion.exact.block.frames";
const char* const kFrameChanges = "motion.exact.frame.changes";
const char* const kSkips = "motion.exact.change.skip";
const char* const kTransforms = "motion.exact.change.transform";
const char* const kScales = "motion.exact.change.scale";
const char* const kRemoved = "motion.exact.change.removed";  // In older files, for the scales.

constexpr auto kOne = std::bit_cast<uint32_t>(1.0f);

// A block ends at either limit. They bound the memory of writing and the cost of a seek.
constexpr size_t kMaxBlockFrames = 1024;
size_t max_block_changes(size_t track_count) { return (1 << 17) + 4 * track_count; }

// Enough for a few threads, or a player that blends across the end of a block.
constexpr size_t kIdleCursors = 4;

void toggle(TransformBits& bits, const TransformBits& change) {
  for (size_t i = 0; i < bits.size(); ++i) bits[i] ^= change[i];
}

}  // namespace

void ExactMotionWriter::add(const CacheFrame& frame, ContainerWriter& writer) {
  const size_t track_count = frame.scales.size(), before = changes_.skips.size();
  last_.transforms.resize(track_count);
  last_.scales.resize(track_count);
  uint32_t skip = 0;
  for (size_t track = 0; track < track_count; ++track) {
    const auto bits = std::bit_cast<TransformBits>(frame.transforms[track]);
    const uint32_t scale = std::bit_cast<uint32_t>(frame.scales[track]) ^ kOne;
    if (bits == last_.transforms[track] && scale == last_.scales[track]) {
      ++skip;
      continue;
    }
    changes_.skips.push_back(std::exchange(skip, 0));
    toggle(changes_.transforms.emplace_back(bits), std::exchange(last_.transforms[track], bits));
    changes_.scales.push_back(scale ^ std::exchange(last_.scales[track], scale));
  }
  change_counts_.push_back(uint32_t(changes_.skips.size() - before));
  if (change_counts_.size() == kMaxBlockFrames ||
      changes_.skips.size() >= max_block_changes(track_count))
    flush(writer);
}

void ExactMotionWriter::flush(ContainerWriter& writer) {
  std::vector<uint32_t> block;
  if (!change_counts_.empty()) block.push_back(uint32_t(change_counts_.size()));
  writer.append(kBlockFrames, view_of(block));
  const auto write = [&](const char* name, auto& rows) {
    writer.append(name, view_of(rows), Packing::Planes);
    rows.clear();
  };
  write(kFrameChanges, change_counts_);
  write(kSkips, changes_.skips);
  write(kTransforms, changes_.transforms);
  write(kScales, changes_.scales);
  last_ = TrackBits(0);
}

Result<std::unique_ptr<ExactMotionReader>> ExactMotionReader::open(const ContainerReader& reader,
                                                                   size_t track_count) {
  const auto blocks = reader.read<uint32_t>(kBlockFrames);
  if (!blocks) return blocks.error();
  const auto frames = reader.read<uint32_t>(kFrameChanges);
  if (!frames) return frames.error();
  uint64_t frame_count = 0;
  for (const uint32_t count : *blocks) frame_count += count;
  if (frame_count != frames->size() || frame_count > std::numeric_limits<uint32_t>::max())
    return reader.invalid(kBlockFrames, "does not add up to the number of frames");

  std::unique_ptr<ExactMotionReader> motion(new ExactMotionReader(reader, track_count));
  for (const uint32_t count : *blocks)
    motion->block_starts_.push_back(motion->block_starts_.back() + count);
  for (const uint32_t count : *frames) {
    if (count > track_count) return reader.invalid(kFrameChanges, "counts more than every track");
    motion->frame_starts_.push_back(motion->frame_starts_.back() + count);
  }
  for (const auto& count :
       {reader.row_count<uint32_t>(kSkips), reader.row_count<TransformBits>(kTransforms),
        reader.contains(kRemoved) ? reader.row_count<uint8_t>(kRemoved)
                                  : reader.row_count<uint32_t>(kScales)}) {
    if (!count) return count.error();
    if (*count != motion->frame_starts_.back())
      return reader.invalid(kFrameChanges, "does not add up to the number of changes");
  }
  return motion;
}

Result<CacheFrame> ExactMotionReader::frame(uint32_t index) {
  const auto after = std::upper_bound(block_starts_.begin(), block_starts_.end(), index);
  auto cursor = take_cursor(after - block_starts_.begin() - 1);
  if (!cursor) return cursor.error();
  for (uint32_t& next = cursor->next_frame; next != index + 1;)
    if (!toggle_frame(*cursor, next <= index ? next++ : --next))
      return reader_.invalid(kSkips, "runs past the last track");

  CacheFrame frame;
  frame.scales.reserve(track_count_);
  for (const uint32_t bits : cursor->tracks.scales)
    frame.scales.push_back(std::bit_cast<float>(bits ^ kOne));
  frame.transforms.reserve(track_count_);
  for (const TransformBits& bits : cursor->tracks.transforms)
    frame.transforms.push_back(std::bit_cast<Transform>(bits));
  keep_cursor(std::move(*cursor));
  return frame;
}

Result<ExactMotionReader::Cursor> ExactMotionReader::take_cursor(size_t block) {
  {
    const std::lock_guard lock(mutex_);
    for (auto idle = idle_.end(); idle != idle_.begin();) {
      if ((--idle)->block != block) continue;
      Cursor cursor = std::move(*idle);
      idle_.erase(idle);
      return cursor;
    }
  }
  return read_block(block);
}

Result<ExactMotionReader::Cursor> ExactMotionReader::read_block(size_t block) const {
  const uint64_t first = frame_starts_[block_starts_[block]];
  const uint64_t count = frame_starts_[block_starts_[block + 1]] - first;
  auto skips = reader_.read<uint32_t>(kSkips, first, count);
  if (!skips) return skips.error();
  auto transforms = reader_.read<TransformBits>(kTransforms, first, count);
  if (!transforms) return transforms.error();
  auto scales = read_scales(first, count);
  if (!scales) return scales.error();
  return Cursor{block,
                block_starts_[block],
                {std::move(*skips), std::move(*transforms), std::move(*scales)},
                TrackBits(track_count_)};
}

Result<std::vector<uint32_t>> ExactMotionReader::read_scales(uint64_t first, uint64_t count) const {
  if (!reader_.contains(kRemoved)) return reader_.read<uint32_t>(kScales, first, count);
  const auto flags = reader_.read<uint8_t>(kRemoved, first, count);
  if (!flags) return flags.error();
  std::vector<uint32_t> scales;
  scales.reserve(count);
  for (const uint8_t flag : *flags) scales.push_back(flag ? kOne : 0);
  return scales;
}

void ExactMotionReader::keep_cursor(Cursor cursor) {
  const std::lock_guard lock(mutex_);
  if (idle_.size() == kIdleCursors) idle_.erase(idle_.begin());
  idle_.push_back(std::move(cursor));
}

/// Applies a frame's changes, or undoes them. False if they name a track that does not exist.
bool ExactMotionReader::toggle_frame(Cursor& cursor, uint32_t frame) const {
  const uint64_t first = frame_starts_[block_starts_[cursor.block]];
  uint64_t track = 0;
  for (size_t i = frame_starts_[frame] - first; i < frame_starts_[frame + 1] - first; ++i) {
    track += cursor.changes.skips[i];
    if (track >= track_count_) return false;
    toggle(cursor.tracks.transforms[track], cursor.changes.transforms[i]);
    cursor.tracks.scales[track++] ^= cursor.changes.scales[i];
  }
  return true;
}

}  // namespace rubble::files
