#include "motion/block_reader.hpp"

#include <algorithm>
#include <type_traits>

#include "motion/frames.hpp"

namespace rubble::motion {
namespace {

// Enough for a few threads, or a player that blends across the end of a block.
constexpr size_t kIdleCursors = 4;

template <class Rows>
using RowOf = typename std::remove_cvref_t<Rows>::value_type;

}  // namespace

uint64_t BlockReader::Start::of(uint32_t BlockSize::*count) const {
  return count == &BlockSize::frames ? frames : count == &BlockSize::moves ? moves : statuses;
}

Result<void> BlockReader::open(size_t track_count) {
  std::vector<BlockSize> sizes;
  files::Unpacker unpacker(reader_);
  unpacker.rows(kBlockSizes, sizes);
  unpacker.rows(kOrigins, origins_);
  if (!unpacker.status()) return unpacker.status();
  if (origins_.size() != track_count)
    return reader_.invalid(kOrigins, "does not have a row for each track");

  starts_.emplace_back();
  for (const BlockSize& size : sizes) {
    const Start last = starts_.back();
    starts_.push_back(
        {last.frames + size.frames, last.statuses + size.statuses, last.moves + size.moves});
  }
  if (starts_.back().frames > UINT32_MAX)
    return reader_.invalid(kBlockSizes, "has too many frames");
  Result<void> status;
  Block().for_each_array([&](const char* name, auto& rows, uint32_t BlockSize::*count) {
    const auto total = reader_.row_count<RowOf<decltype(rows)>>(name);
    if (!total)
      status = total.error();
    else if (*total != starts_.back().of(count))
      status = reader_.invalid(name, "is not as long as the blocks add up to");
  });
  return status;
}

Result<CacheFrame> BlockReader::frame(uint32_t index) {
  const auto next = std::partition_point(starts_.begin(), starts_.end(),
                                         [&](const Start& start) { return start.frames <= index; });
  const size_t block = next - starts_.begin() - 1;
  auto cursor = take_cursor(block);
  if (!cursor) return cursor.error();
  auto frame = decode(cursor->at(uint32_t(index - starts_[block].frames)));
  keep_cursor(block, std::move(*cursor));
  return frame;
}

Result<Cursor> BlockReader::take_cursor(size_t block) {
  {
    const std::lock_guard lock(mutex_);
    for (auto idle = idle_.end(); idle != idle_.begin();) {
      if ((--idle)->first != block) continue;
      Cursor cursor = std::move(idle->second);
      idle_.erase(idle);
      return cursor;
    }
  }
  Block changes;
  Result<void> status;
  changes.for_each_array([&](const char* name, auto& rows, uint32_t BlockSize::*count) {
    const uint64_t first = starts_[block].of(count), end = starts_[block + 1].of(count);
    if (auto read = reader_.read<RowOf<decltype(rows)>>(name, first, end - first))
      rows = std::move(*read);
    else
      status = read.error();
  });
  if (!status) return status.error();
  std::optional<Cursor> cursor = Cursor::create(std::move(changes), origins_.size());
  if (!cursor) return reader_.invalid("its motion has changes that no frame or track can own");
  return std::move(*cursor);
}

void BlockReader::keep_cursor(size_t block, Cursor cursor) {
  const std::lock_guard lock(mutex_);
  if (idle_.size() == kIdleCursors) idle_.erase(idle_.begin());
  idle_.emplace_back(block, std::move(cursor));
}

Result<CacheFrame> BlockReader::decode(const std::vector<Code>& codes) const {
  CacheFrame frame = absent_tracks(codes.size());
  for (uint32_t place = 0; place < codes.size(); ++place) {
    const Status& status = codes[place].status;
    if (status.leader > place || status.activity() > uint32_t(Activity::Anchored))
      return reader_.invalid("motion.status", "has a leader or an activity that does not exist");
    const uint32_t leader = status.leader == 0 ? place : status.leader - 1;
    Transform& pose = frame.transforms[place];
    switch (status.form()) {
      case Form::Origin: pose = origins_[place]; break;
      case Form::Carried:
        pose = carried(origins_[place], origins_[leader], frame.transforms[leader]);
        break;
      case Form::Grid: pose = from_grid(codes[place].numbers, grid_step(error_)); break;
      case Form::Exact: pose = std::bit_cast<Transform>(codes[place].numbers); break;
    }
    frame.scales[place] = std::bit_cast<float>(status.scale ^ Status::kOne);
    frame.clusters[place] = leader;
    frame.activities[place] = Activity(status.activity());
  }
  return frame;
}

}  // namespace rubble::motion
