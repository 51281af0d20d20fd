#include "motion/cursor.hpp"

namespace rubble::motion {
namespace {

/// False unless the frames' counts add up, and every place is that of a track.
bool skips_to_places(std::vector<uint32_t>& skips, const std::vector<FrameSize>& frames,
                     uint32_t FrameSize::*count, size_t track_count) {
  size_t next = 0;
  for (const FrameSize& frame : frames) {
    if (frame.*count > skips.size() - next) return false;
    uint64_t place = 0;
    for (const size_t end = next + frame.*count; next < end; ++next) {
      place += skips[next];
      if (place >= track_count) return false;
      skips[next] = uint32_t(place++);
    }
  }
  return next == skips.size();
}

}  // namespace

std::optional<Cursor> Cursor::create(Block block, size_t track_count) {
  if (!skips_to_places(block.status_skips, block.frames, &FrameSize::statuses, track_count) ||
      !skips_to_places(block.move_skips, block.frames, &FrameSize::moves, track_count))
    return std::nullopt;
  std::vector<Predictor> predictors(track_count);
  size_t next = 0;
  for (uint32_t frame = 0; frame < block.frames.size(); ++frame)
    for (const size_t end = next + block.frames[frame].moves; next < end; ++next)
      block.moves[next] = predictors[block.move_skips[next]].unpack(block.moves[next], frame);
  return Cursor(std::move(block), track_count);
}

const std::vector<Code>& Cursor::at(uint32_t frame) {
  while (next_.frames <= frame) {
    apply(1);
    const FrameSize size = block_.frames[next_.frames];
    next_ = {next_.frames + 1, next_.statuses + size.statuses, next_.moves + size.moves};
  }
  while (next_.frames > frame + 1) {
    const FrameSize size = block_.frames[next_.frames - 1];
    next_ = {next_.frames - 1, next_.statuses - size.statuses, next_.moves - size.moves};
    apply(uint32_t(-1));
  }
  return codes_;
}

void Cursor::apply(uint32_t sign) {
  const FrameSize size = block_.frames[next_.frames];
  for (size_t i = next_.statuses; i < next_.statuses + size.statuses; ++i) {
    Status& status = codes_[block_.status_skips[i]].status;
    status = status ^ block_.statuses[i];
  }
  for (size_t i = next_.moves; i < next_.moves + size.moves; ++i) {
    Numbers& numbers = codes_[block_.move_skips[i]].numbers;
    for (size_t k = 0; k < numbers.size(); ++k) numbers[k] += sign * block_.moves[i][k];
  }
}

}  // namespace rubble::motion
