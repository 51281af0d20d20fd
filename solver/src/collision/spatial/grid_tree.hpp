// A tree with grids for leaves. With no limit on a leaf, it is one uniform grid.
#pragma once

#include "collision/spatial/cell_grid.hpp"
#include "collision/spatial/loose_tree.hpp"

namespace rubble::collision::spatial {

/// Each grid is sized from its own boxes. What a grid refuses, for being too large or too crowded,
/// is spilled into a tree, so that no mix of sizes is slow.
class GridTree final : public Layout {
 public:
  static constexpr uint32_t kOneGrid = ~0u;

  GridTree(Simd simd, uint32_t boxes_per_grid);

  void start(std::span<Entry> entries) override;
  bool build(Boxes boxes, Work& work) override;
  void set(uint32_t id, const Bounds& box) override;
  void remove(uint32_t id) override;
  void flush(Boxes boxes, Work& work) override;
  double wear() const override { return wear_ + spill_.wear(); }

  void query(const Bounds& box, std::vector<uint32_t>& found) const override { search(box, found); }
  void query(const SweptBox& box, std::vector<uint32_t>& found) const override {
    search(box, found);
  }

 private:
  struct Place {
    uint32_t grid = kNowhere, slot = kNowhere;
  };

  Place& place_of(uint32_t id);
  bool holds(const Place& place, uint32_t id) const;
  /// True once every entry is in a grid or in `spilled_`.
  bool fill_grids(Boxes boxes, Work& work);
  /// For a new box, or kNowhere.
  uint32_t choose_grid(const Bounds& box);
  template <class Box>
  void search(const Box& box, std::vector<uint32_t>& found) const;

  Simd simd_;
  uint32_t boxes_per_grid_;
  std::vector<CellGrid> grids_;  // Any beyond those in use keep their memory for later.
  // For each grid in use.
  std::vector<Bounds> extents_;
  std::vector<double> built_areas_;
  LooseTree top_, spill_;
  std::vector<Place> places_;  // For each id.
  std::vector<uint32_t> near_grids_;
  double wear_ = 0;

  // The build in progress.
  Splitter splitter_;
  std::optional<std::span<Entry>> unplaced_;  // Of the last grid, while it is being filled.
  std::vector<Entry> spilled_, filled_;
  bool grids_are_full_ = false;
};

}  // namespace rubble::collision::spatial
