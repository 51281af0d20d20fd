// Reading and writing the nodes that trees and grids are made of.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "collision/aabb_tree.hpp"

namespace rubble::collision::spatial {

inline constexpr uint32_t kWidth = BoxNode::kWidth;
inline constexpr uint32_t kNowhere = ~0u;
inline constexpr std::array<uint32_t, 1> kRoot{0};

/// Half of the surface, and never zero: in proportion to how often a query meets the box.
inline double area_of(const Bounds& box) {
  if (box.empty()) return 1e-12;
  const Vec3d size = Vec3d(box.high) - Vec3d(box.low);
  return size.x * size.y + size.y * size.z + size.z * size.x + 1e-12;
}

inline Bounds joined(Bounds a, const Bounds& b) {
  a.add(b);
  return a;
}

/// A slot is a node's index times kWidth, plus a place in it.
struct Nodes : std::vector<BoxNode> {
  /// An empty node.
  uint32_t add() {
    BoxNode& node = emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      std::fill_n(node.low[axis], kWidth, Bounds::kFar);
      std::fill_n(node.high[axis], kWidth, -Bounds::kFar);
    }
    std::fill_n(node.children, kWidth, BoxNode::kUnused);
    return uint32_t(size() - 1);
  }

  uint32_t child(uint32_t slot) const { return (*this)[slot / kWidth].children[slot % kWidth]; }
  /// For any number at all, so that a record of where ids are need never be cleared.
  bool holds(uint32_t slot, uint32_t id) const {
    return slot / kWidth < size() && child(slot) == (BoxNode::kItem | id);
  }
  uint32_t free_slot(uint32_t node) const {
    for (uint32_t slot = node * kWidth; slot < (node + 1) * kWidth; ++slot)
      if (child(slot) == BoxNode::kUnused) return slot;
    return kNowhere;
  }

  Bounds box(uint32_t slot) const {
    const BoxNode& node = (*this)[slot / kWidth];
    const uint32_t i = slot % kWidth;
    return {{node.low[0][i], node.low[1][i], node.low[2][i]},
            {node.high[0][i], node.high[1][i], node.high[2][i]}};
  }
  void put(uint32_t slot, const Bounds& box) {
    BoxNode& node = (*this)[slot / kWidth];
    const uint32_t i = slot % kWidth;
    node.low[0][i] = box.low.x, node.low[1][i] = box.low.y, node.low[2][i] = box.low.z;
    node.high[0][i] = box.high.x, node.high[1][i] = box.high.y, node.high[2][i] = box.high.z;
  }
  void put(uint32_t slot, const Bounds& box, uint32_t child) {
    put(slot, box);
    (*this)[slot / kWidth].children[slot % kWidth] = child;
  }
  void vacate(uint32_t slot) { put(slot, {}, BoxNode::kUnused); }
};

}  // namespace rubble::collision::spatial
