// A uniform grid without bounds.
#pragma once

#include <array>

#include "collision/spatial/layout.hpp"
#include "collision/spatial/nodes.hpp"

namespace rubble::collision::spatial {

/// A box is kept in one cell, that of its low corner. Cells are hashed to buckets by wrapping each
/// axis around, so a query meets no bucket twice. A bucket is one node.
class CellGrid {
 public:
  explicit CellGrid(Simd simd) : kernels_(box_kernels(simd)) {}

  /// Forgets everything, and sizes the cells and the table from a sample of the entries.
  void start(std::span<const Entry> entries, Boxes boxes, Work& work);
  /// Makes the empty buckets. True once it has.
  bool build(Work& work);

  bool holds(uint32_t slot, uint32_t id) const { return buckets_.holds(slot, id); }
  /// Moves the id from `slot` if it is there. Returns its new slot, or kNowhere if the box is too
  /// large for a cell or its bucket is full.
  uint32_t set(uint32_t slot, uint32_t id, const Bounds& box);
  void remove(uint32_t slot) { buckets_.vacate(slot); }
  /// Of all that it has held.
  const Bounds& extent() const { return extent_; }

  void query(const Bounds& box, std::vector<uint32_t>& found) const;
  void query(const SweptBox& box, std::vector<uint32_t>& found) const;

 private:
  /// Some cells, at most once around the table along each axis.
  struct Block {
    std::array<uint32_t, 3> first{}, count{};
    size_t size() const { return size_t(count[0]) * count[1] * count[2]; }
  };

  size_t bucket_count() const { return size_t(1) << (bits_[0] + bits_[1] + bits_[2]); }
  int64_t cell_of(double coordinate) const;
  uint32_t bucket_of(uint32_t x, uint32_t y, uint32_t z) const;
  /// The cells whose boxes could reach into a region.
  Block block_around(Vec3d low, Vec3d high) const;
  template <class Box>
  void search(const Block& block, BoxKernels::Search<Box> kernel, const Box& box,
              std::vector<uint32_t>& found) const;

  BoxKernels kernels_;
  Nodes buckets_;
  double cell_ = 1, cells_per_metre_ = 1;
  std::array<int, 3> bits_{};  // The table is 2^bits cells along each axis.
  Vec3d reach_;                // The greatest size that it has held.
  Bounds extent_;
};

}  // namespace rubble::collision::spatial
