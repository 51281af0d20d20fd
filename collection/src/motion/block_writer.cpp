#include "motion/block_writer.hpp"

#include <utility>

namespace rubble::motion {
namespace {

// A block ends at either limit. They bound the memory of writing and the cost of a seek.
constexpr size_t kMaxFrames = 1024;
size_t max_changes(size_t track_count) { return (1 << 16) + 16 * track_count; }

}  // namespace

void BlockWriter::add(std::span<const Code> frame, ContainerWriter& writer) {
  last_.resize(frame.size());
  predictors_.resize(frame.size());
  const auto index = uint32_t(block_.frames.size());
  FrameSize& size = block_.frames.emplace_back();
  uint32_t after_status = 0, after_move = 0;
  for (uint32_t place = 0; place < frame.size(); ++place) {
    const Code& code = frame[place];
    Code& last = last_[place];
    if (code.status != last.status) {
      block_.status_skips.push_back(place - std::exchange(after_status, place + 1));
      block_.statuses.push_back(code.status ^ std::exchange(last.status, code.status));
      ++size.statuses;
    }
    if (code.status.form() >= Form::Grid && code.numbers != last.numbers) {
      Numbers move = code.numbers;
      for (size_t i = 0; i < move.size(); ++i) move[i] -= last.numbers[i];
      last.numbers = code.numbers;
      block_.move_skips.push_back(place - std::exchange(after_move, place + 1));
      block_.moves.push_back(predictors_[place].pack(move, index));
      ++size.moves;
    }
  }
  if (block_.frames.size() == kMaxFrames ||
      block_.statuses.size() + block_.moves.size() >= max_changes(frame.size()))
    write_block(writer);
}

void BlockWriter::finish(std::span<const Transform> origins, ContainerWriter& writer) {
  write_block(writer);
  sizes_.flush(writer);
  writer.append(kOrigins, view_of(origins), Packing::Planes);
}

void BlockWriter::write_block(ContainerWriter& writer) {
  BlockSize size;
  block_.for_each_array([&](const char* name, auto& rows, uint32_t BlockSize::*count) {
    size.*count = uint32_t(rows.size());
    writer.append(name, view_of(rows), Packing::Planes);
    rows.clear();
  });
  if (size.frames > 0) sizes_.add(size, writer);
  last_.clear();
  predictors_.clear();
}

}  // namespace rubble::motion
