#include "collision/spatial/box_index.hpp"

#include <utility>

#include "collision/spatial/grid_tree.hpp"

namespace rubble::collision::spatial {
namespace {

/// The wear, for each node's worth of boxes, at which a rebuild pays for itself.
constexpr double kLooseness = 0.6;
constexpr uint32_t kBoxesPerLeafGrid = 1024;

std::unique_ptr<Layout> make_layout(SpatialIndex kind, Simd simd) {
  switch (kind) {
    case SpatialIndex::Grid: return std::make_unique<GridTree>(simd, GridTree::kOneGrid);
    case SpatialIndex::Hybrid: return std::make_unique<GridTree>(simd, kBoxesPerLeafGrid);
    default: return std::make_unique<LooseTree>(simd);
  }
}

}  // namespace

BoxIndex::BoxIndex(SpatialIndex kind, Simd simd)
    : front_(make_layout(kind, simd)), back_(make_layout(kind, simd)) {}

void BoxIndex::pass_on(uint32_t id, Layout& layout) const {
  if (boxes_[id].empty())
    layout.remove(id);
  else
    layout.set(id, boxes_[id]);
}

void BoxIndex::set(uint32_t id, const Bounds& box) {
  if (id >= boxes_.size()) {
    boxes_.resize(id + 1);
    is_dirty_.resize(id + 1);
  }
  count_ = count_ + boxes_[id].empty() - box.empty();
  boxes_[id] = box;
  ++changes_;
  pass_on(id, *front_);
  if (is_rebuilding() && !std::exchange(is_dirty_[id], true)) dirty_.push_back(id);
}

bool BoxIndex::gather(Work& work) {
  for (; gathered_ < boxes_.size() && !work.spent(); ++gathered_, work.done += 2)
    if (!boxes_[gathered_].empty()) entries_.push_back(Entry::of(gathered_, boxes_[gathered_]));
  return gathered_ == boxes_.size();
}

bool BoxIndex::catch_up(Work& work) {
  static_assert(kWorkPerChange > Work::kPerBox, "the dirty list must shrink");
  for (; !dirty_.empty() && !work.spent(); dirty_.pop_back(), work.done += Work::kPerBox) {
    is_dirty_[dirty_.back()] = false;
    pass_on(dirty_.back(), *back_);
  }
  back_->flush(boxes_, work);
  return dirty_.empty();
}

size_t BoxIndex::take_in() {
  Work intake;
  front_->flush(boxes_, intake);
  return intake.done;
}

size_t BoxIndex::rebuild_a_slice() {
  Work slice{kLeastWork + kWorkPerChange * std::exchange(changes_, 0)};
  if (stage_ == Stage::Idle && front_->wear() > kLooseness * (double(count_) / kWidth + 1)) {
    entries_.clear();
    entries_.reserve(boxes_.capacity());
    gathered_ = 0;
    stage_ = Stage::Gathering;
  }
  if (stage_ == Stage::Gathering && gather(slice)) {
    back_->start(entries_);
    stage_ = Stage::Building;
  }
  if (stage_ == Stage::Building && back_->build(boxes_, slice)) stage_ = Stage::CatchingUp;
  if (stage_ == Stage::CatchingUp && catch_up(slice)) {
    std::swap(front_, back_);
    stage_ = Stage::Idle;
  }
  return slice.done;
}

}  // namespace rubble::collision::spatial
