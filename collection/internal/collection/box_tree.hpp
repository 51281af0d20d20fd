#pragma once

#include <vector>

#include "collection/geometry.hpp"
#include "collection/lists.hpp"

namespace rubble::cutting {

/// A hierarchy of bounds over things that do not move.
class BoxTree {
 public:
  explicit BoxTree(std::span<const Extent> boxes);

  /// Calls visit(index) for each box that passes test(box), which must also pass any box around
  /// it. Stops and returns true as soon as a visit does.
  template <class Test, class Visit>
  bool any(const Test& test, const Visit& visit) const {
    return any_from(0, test, [&](const Item& item) { return visit(item.index); });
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

  /// The pairs of boxes that overlap or touch come in batches, for threads to share.
  size_t batch_count() const { return nodes_.size(); }

  /// Calls visit(lower index, higher index) for each pair of a batch.
  template <class Visit>
  void for_each_pair(uint32_t batch, const Visit& visit) const {
    const std::span<const Item> own = items_of(nodes_[batch]);
    if (own.empty()) return;
    const auto pair_with = [&](const Item& other, std::span<const Item> items) {
      for (const Item& item : items)
        if (item.box.overlaps(other.box))
          visit(std::min(item.index, other.index), std::max(item.index, other.index));
      return false;
    };
    for (size_t i = 1; i < own.size(); ++i) pair_with(own[i], own.first(i));
    any_from(
        batch + 1, [region = nodes_[batch].box](const Extent& box) { return box.overlaps(region); },
        [&](const Item& other) { return pair_with(other, own); });
  }

  /// Calls visit(index), nearer ones first, for every box whose squared distance from a point is at
  /// most `limit`, which a visit may lower.
  template <class Visit>
  void search_near(Vec3d point, const double& limit, const Visit& visit, uint32_t at = 0) const {
    if (nodes_.empty()) return;
    const auto distance = [point](const Extent& box) {
      return length_squared(point - min(max(point, box.low), box.high));
    };
    for (const Item& item : items_of(nodes_[at]))
      if (distance(item.box) <= limit) visit(item.index);
    if (nodes_[at].count > 0) return;
    std::pair near{distance(nodes_[at + 1].box), at + 1};
    std::pair far{distance(nodes_[nodes_[at + 1].after].box), nodes_[at + 1].after};
    if (far.first < near.first) std::swap(near, far);
    if (near.first <= limit) search_near(point, limit, visit, near.second);
    if (far.first <= limit) search_near(point, limit, visit, far.second);
  }

 private:
  /// Nodes are in depth-first order. Only a leaf has a count.
  struct Node {
    Extent box;
    uint32_t after = 0;  ///< The first node that is not under this one.
    uint32_t first = 0, count = 0;
  };
  struct Item {
    Extent box;
    uint32_t index;
  };
  struct Center;

  std::span<const Item> items_of(const Node& node) const {
    return {items_.data() + node.first, node.count};
  }

  template <class Test, class Visit>
  bool any_from(uint32_t at, const Test& test, const Visit& visit) const {
    while (at < nodes_.size()) {
      const Node& node = nodes_[at];
      if (!test(node.box)) {
        at = node.after;
        continue;
      }
      for (const Item& item : items_of(node))
        if (test(item.box) && visit(item)) return true;
      ++at;
    }
    return false;
  }

  static size_t divide(std::span<Center> centers);
  void build(std::span<const Extent> boxes, std::span<Center> centers);

  std::vector<Node> nodes_;
  std::vector<Item> items_;  // Leaf after leaf.
};

}  // namespace rubble::cutting
