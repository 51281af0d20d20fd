#pragma once

#include <vector>

#include "collection/geometry.hpp"
#include "collection/lists.hpp"

namespace rubble::cutting {

/// A hierarchy of bounds over things that do not move.
class BoxTree {
 public:
  explicit BoxTree(std::vector<Extent> boxes);

  const Extent& box(uint32_t index) const { return boxes_[index]; }

  /// Calls visit(index) for each box that passes test(box), which must also pass any box around
  /// it. Stops and returns true as soon as a visit does.
  template <class Test, class Visit>
  bool any(const Test& test, const Visit& visit) const {
    for (uint32_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (!test(node.box)) {
        at = node.after;
        continue;
      }
      for (uint32_t i = node.first; i < node.first + node.count; ++i)
        if (test(boxes_[order_[i]]) && visit(order_[i])) return true;
      ++at;
    }
    return false;
  }

  /// Calls visit(index) for each box that overlaps or touches `region`.
  template <class Visit>
  void for_each_in(const Extent& region, const Visit& visit) const {
    any([&](const Extent& box) { return box.overlaps(region); },
        [&](uint32_t index) {
          visit(index);
          return false;
        });
  }

 private:
  /// Nodes are in depth-first order. Only a leaf has a count.
  struct Node {
    Extent box;
    uint32_t after = 0;  ///< The first node that is not under this one.
    uint32_t first = 0, count = 0;
  };
  struct Item {
    Vec3d center;
    uint32_t index;
  };

  void build(std::span<Item> items);

  std::vector<Extent> boxes_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> order_;
};

}  // namespace rubble::cutting
