#include "collision/spatial/grid_tree.hpp"

namespace rubble::collision::spatial {
namespace {

/// Of an insertion or a removal, after enough of which the cells may be the wrong size.
constexpr double kCellWearPerEdit = 0.125;

}  // namespace

GridTree::GridTree(Simd simd, uint32_t boxes_per_grid)
    : simd_(simd), boxes_per_grid_(boxes_per_grid), top_(simd), spill_(simd) {}

GridTree::Place& GridTree::place_of(uint32_t id) {
  if (id >= places_.size()) places_.resize(id + 1);
  return places_[id];
}

bool GridTree::holds(const Place& place, uint32_t id) const {
  return place.grid < extents_.size() && grids_[place.grid].holds(place.slot, id);
}

void GridTree::start(std::span<Entry> entries) {
  extents_.clear();
  built_areas_.clear();
  spilled_.clear();
  filled_.clear();
  wear_ = 0;
  grids_are_full_ = false;
  if (!entries.empty())
    splitter_.add({entries, 0, uint32_t((entries.size() - 1) / boxes_per_grid_ + 1)});
}

bool GridTree::fill_grids(Boxes boxes, Work& work) {
  for (;;) {
    const auto index = uint32_t(extents_.size());
    if (!unplaced_) {
      const auto run = splitter_.next(work);
      if (!run) return splitter_.finished();
      if (index == grids_.size()) grids_.emplace_back(simd_);
      grids_[index].start(run->entries, boxes, work);
      unplaced_ = run->entries;
    }
    CellGrid& grid = grids_[index];
    if (!grid.build(work)) return false;
    for (std::span<Entry>& rest = *unplaced_; !rest.empty(); rest = rest.subspan(1)) {
      if (work.spent()) return false;
      work.done += 2 * Work::kPerBox;
      const uint32_t id = rest[0].id;
      if (boxes[id].empty()) continue;
      place_of(id) = {index, grid.set(kNowhere, id, boxes[id])};
      if (places_[id].slot == kNowhere) spilled_.push_back(rest[0]);
    }
    unplaced_.reset();
    extents_.push_back(grid.extent());
    built_areas_.push_back(area_of(grid.extent()));
    filled_.push_back(Entry::of(index, grid.extent()));
  }
}

bool GridTree::build(Boxes boxes, Work& work) {
  if (!grids_are_full_) {
    if (!fill_grids(boxes, work)) return false;
    grids_are_full_ = true;
    top_.start(filled_);
    spill_.start(spilled_);
  }
  return top_.build(extents_, work) && spill_.build(boxes, work);
}

uint32_t GridTree::choose_grid(const Bounds& box) {
  if (extents_.size() == 1) return 0;
  near_grids_.clear();
  top_.query(box, near_grids_);
  return near_grids_.empty() ? kNowhere : near_grids_[0];
}

void GridTree::set(uint32_t id, const Bounds& box) {
  if (spill_.has(id)) return spill_.set(id, box);
  Place& place = place_of(id);
  if (!holds(place, id)) {
    place = {choose_grid(box)};
    wear_ += kCellWearPerEdit;
  }
  if (place.grid != kNowhere) place.slot = grids_[place.grid].set(place.slot, id, box);
  if (place.slot == kNowhere) return spill_.set(id, box);

  Bounds& extent = extents_[place.grid];
  if (extent.contains(box)) return;
  const double old_area = area_of(extent);
  extent.add(box);
  top_.set(place.grid, extent);
  // Grids that grow into each other must all be searched.
  if (extents_.size() > 1)
    wear_ += (area_of(extent) - old_area) / built_areas_[place.grid] * boxes_per_grid_ / kWidth;
}

void GridTree::remove(uint32_t id) {
  const Place& place = place_of(id);
  if (!holds(place, id)) return spill_.remove(id);
  grids_[place.grid].remove(place.slot);
  wear_ += kCellWearPerEdit;
}

void GridTree::flush(Boxes boxes, Work& work) {
  top_.flush(extents_, work);
  spill_.flush(boxes, work);
}

template <class Box>
void GridTree::search(const Box& box, std::vector<uint32_t>& found) const {
  // The grids' numbers go in `found` for a while, since each thread has its own.
  const size_t first = found.size();
  top_.query(box, found);
  const size_t last = found.size();
  for (size_t i = first; i < last; ++i) grids_[found[i]].query(box, found);
  found.erase(found.begin() + ptrdiff_t(first), found.begin() + ptrdiff_t(last));
  spill_.query(box, found);
}

template void GridTree::search(const Bounds&, std::vector<uint32_t>&) const;
template void GridTree::search(const SweptBox&, std::vector<uint32_t>&) const;

}  // namespace rubble::collision::spatial
