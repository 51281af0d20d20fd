#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "collection/geometry.hpp"
#include "collection/lists.hpp"

namespace rubble::cutting {

/// A k-d tree. Each range of `nodes_` is split by the node in its middle.
class PointTree {
 public:
  explicit PointTree(std::span<const Vec3d> points) : nodes_(points.size()) {
    for (uint32_t i = 0; i < points.size(); ++i) nodes_[i] = {points[i], i, 0};
    build(0, nodes_.size());
  }

  /// The index of the nearest point. The tree must not be empty.
  uint32_t nearest(Vec3d point) const {
    Nearest best;
    search(0, nodes_.size(), point, best);
    return best.index;
  }

  /// Calls visit(index) for each point in the box.
  template <class Visit>
  void for_each_in(const Extent& box, const Visit& visit) const {
    visit_range(0, nodes_.size(), box, visit);
  }

 private:
  struct Node {
    Vec3d point;
    uint32_t index;
    int axis;
  };
  struct Nearest {
    double distance_squared = Extent::kFar;
    uint32_t index = 0;
  };

  void build(size_t begin, size_t end) {
    if (end - begin < 2) return;
    Extent extent;
    for (size_t i = begin; i < end; ++i) extent.add(nodes_[i].point);
    const int axis = largest_axis(extent.size());
    const size_t middle = (begin + end) / 2;
    std::nth_element(nodes_.data() + begin, nodes_.data() + middle, nodes_.data() + end,
                     [axis](const Node& a, const Node& b) {
                       return std::pair(a.point[axis], a.index) < std::pair(b.point[axis], b.index);
                     });
    nodes_[middle].axis = axis;
    build(begin, middle);
    build(middle + 1, end);
  }

  void search(size_t begin, size_t end, Vec3d point, Nearest& best) const {
    while (begin < end) {
      const size_t middle = (begin + end) / 2;
      const Node& node = nodes_[middle];
      const Vec3d offset = point - node.point;
      if (length_squared(offset) < best.distance_squared)
        best = {length_squared(offset), node.index};
      const double side = offset[node.axis];
      if (side < 0) {
        search(begin, middle, point, best);
        begin = middle + 1;
      } else {
        search(middle + 1, end, point, best);
        end = middle;
      }
      if (side * side >= best.distance_squared) return;
    }
  }

  template <class Visit>
  void visit_range(size_t begin, size_t end, const Extent& box, const Visit& visit) const {
    while (begin < end) {
      const size_t middle = (begin + end) / 2;
      const Node& node = nodes_[middle];
      if (box.high[node.axis] < node.point[node.axis]) {
        end = middle;
        continue;
      }
      if (box.low[node.axis] <= node.point[node.axis]) {
        if (box.contains(node.point)) visit(node.index);
        visit_range(begin, middle, box, visit);
      }
      begin = middle + 1;
    }
  }

  std::vector<Node> nodes_;
};

}  // namespace rubble::cutting
