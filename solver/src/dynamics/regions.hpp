// Divides space, so that work on things that are near each other can be done together.
#pragma once

#include <rubble/collection.hpp>
#include <span>
#include <vector>

namespace rubble::dynamics {

/// Halves space again and again, into regions that hold about equally many things. The nodes of
/// the tree are numbered as in a heap: the root is 1, and the halves of n are 2n and 2n + 1.
class Regions {
 public:
  /// Each region gets from `fewest` of the things to twice as many, going by the `position` of one
  /// in `stride`.
  template <class Position>
  void divide(size_t count, size_t fewest, size_t stride, const Position& position) {
    depth_ = 0;
    while (count >> depth_ >= 2 * fewest) ++depth_;
    if (depth_ == 0) return;
    sample_.clear();
    for (size_t i = 0; i < count; i += stride) sample_.push_back(position(i));
    cuts_.assign(nodes_at(depth_).first, {});
    halve(1, sample_);
  }

  /// How many halvings make a region.
  uint32_t depth() const { return depth_; }
  static Range nodes_at(uint32_t depth) { return {1u << depth, 1u << depth}; }

  uint32_t region_of(Vec3 point) const {
    const float at[] = {point.x, point.y, point.z};
    uint32_t node = 1;
    for (uint32_t i = 0; i < depth_; ++i)
      node = 2 * node + (at[cuts_[node].axis] >= cuts_[node].at);
    return node;
  }

 private:
  struct Cut {
    int axis = 0;
    float at = 0;
  };
  void halve(uint32_t node, std::span<Vec3> points);

  uint32_t depth_ = 0;
  std::vector<Cut> cuts_;  // For each node that is not a region.
  std::vector<Vec3> sample_;
  std::vector<float> along_;
};

}  // namespace rubble::dynamics
