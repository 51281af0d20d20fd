#pragma once

#include <array>
#include <cstdint>
#include <rubble/math.hpp>
#include <span>
#include <utility>
#include <vector>

namespace rubble::convex {

/// A hierarchy of boxes, searched nearest first.
class BoundsTree {
 public:
  explicit BoundsTree(std::span<const Bounds> boxes);

  /// Calls visit(index) for every box whose distance(box) is at most `limit`, which a visit may
  /// lower. A box around another must not be further.
  template <class Distance, class Visit>
  void search(const Distance& distance, const double& limit, const Visit& visit) const {
    struct Waiting {
      uint32_t node;
      double distance;
    };
    std::array<Waiting, 40> stack;  // Each level halves the boxes.
    size_t size = 0;
    if (!nodes_.empty()) stack[size++] = {0, distance(nodes_[0].box)};
    while (size > 0) {
      const Waiting next = stack[--size];
      if (next.distance > limit) continue;
      const Node& node = nodes_[next.node];
      if (node.second == 0) {
        visit(node.index);
        continue;
      }
      Waiting near{next.node + 1, distance(nodes_[next.node + 1].box)};
      Waiting far{node.second, distance(nodes_[node.second].box)};
      if (far.distance < near.distance) std::swap(near, far);
      stack[size++] = far;
      stack[size++] = near;
    }
  }

  /// Calls visit(index) for every box that passes test(box).
  template <class Test, class Visit>
  void for_each(const Test& test, const Visit& visit) const {
    search([&](const Bounds& box) { return test(box) ? 0.0 : 1.0; }, 0.0, visit);
  }

 private:
  struct Node {
    Bounds box;
    uint32_t second = 0;  ///< Child; the first follows its parent. 0 in a leaf.
    uint32_t index = 0;   ///< Of a leaf's box.
  };
  struct Item {
    Vec3 center;
    uint32_t index;
  };

  void build(std::span<const Bounds> boxes, std::span<Item> items);

  std::vector<Node> nodes_;
};

}  // namespace rubble::convex
