// Divides space among a step's contacts.
#pragma once

#include <span>
#include <vector>

#include "dynamics/pairs.hpp"

namespace rubble::dynamics {

/// Halves space again and again, into regions of about equally many contacts, few enough for a
/// core's cache. The nodes of the tree are numbered as in a heap: the root is 1, and the halves of
/// n are 2n and 2n + 1. How space is divided never depends on the number of threads.
class Regions {
 public:
  void divide(const Bodies& bodies, std::span<const Contact> contacts);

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
