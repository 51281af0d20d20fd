#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "collection/geometry.hpp"
#include "collection/lists.hpp"

namespace rubble::cutting {

/// A k-d tree. Each range of `nodes_` that is more than a leaf is split by the node in its middle.
class PointTree {
 public:
  explicit PointTree(std::span<const Vec3d> points) : nodes_(points.size()) {
    for (uint32_t i = 0; i < points.size(); ++i) nodes_[i] = {as_array(points[i]), i, 0};
    build(0, nodes_.size());
  }

  /// The index of the nearest point. The tree must not be empty.
  uint32_t nearest(Vec3d point) const {
    Nearest best;
    search(0, nodes_.size(), as_array(point), best);
    return best.index;
  }

  /// Calls visit(index) for each point in the box.
  template <class Visit>
  void for_each_in(const Extent& box, const Visit& visit) const {
    visit_range(0, nodes_.size(), as_array(box.low), as_array(box.high), visit);
  }

 private:
  static constexpr size_t kLeafSize = 16;

  using Point = std::array<double, 3>;  // Unlike a Vec3d, it is indexed without a branch.
  static Point as_array(Vec3d v) { return {v.x, v.y, v.z}; }

  struct Node {
    Point point;
    uint32_t index;
    int axis;

    bool is_in(const Point& low, const Point& high) const {
      int inside = 1;
      for (int k = 0; k < 3; ++k) inside &= int(low[k] <= point[k]) & int(point[k] <= high[k]);
      return inside;
    }
  };
  struct Nearest {
    double distance_squared = Extent::kFar;
    uint32_t index = 0;

    void offer(const Node& node, const Point& to) {
      const double squared = length_squared(
          Vec3d{node.point[0] - to[0], node.point[1] - to[1], node.point[2] - to[2]});
      index += uint32_t(squared < distance_squared) * (node.index - index);
      distance_squared = std::min(distance_squared, squared);
    }
  };

  void build(size_t begin, size_t end) {
    Node* const nodes = nodes_.data();
    // Sorted, because the order that nth_element leaves differs between libraries.
    if (end - begin <= kLeafSize)
      return std::sort(nodes + begin, nodes + end,
                       [](auto& a, auto& b) { return a.index < b.index; });
    Extent extent;
    for (size_t i = begin; i < end; ++i)
      extent.add(Vec3d{nodes[i].point[0], nodes[i].point[1], nodes[i].point[2]});
    const int axis = largest_axis(extent.size());
    const size_t middle = (begin + end) / 2;
    std::nth_element(nodes + begin, nodes + middle, nodes + end,
                     [axis](const Node& a, const Node& b) {
                       return std::pair(a.point[axis], a.index) < std::pair(b.point[axis], b.index);
                     });
    nodes[middle].axis = axis;
    build(begin, middle);
    build(middle + 1, end);
  }

  void search(size_t begin, size_t end, const Point& point, Nearest& best) const {
    while (end - begin > kLeafSize) {
      const size_t middle = (begin + end) / 2;
      const Node& node = nodes_[middle];
      const double side = point[node.axis] - node.point[node.axis];
      const size_t begins[] = {begin, middle + 1}, ends[] = {middle, end}, near = side >= 0;
      search(begins[near], ends[near], point, best);
      if (side * side >= best.distance_squared) return;
      best.offer(node, point);
      begin = begins[1 - near];
      end = ends[1 - near];
    }
    Nearest in_leaf = best;
    for (size_t i = begin; i < end; ++i) in_leaf.offer(nodes_[i], point);
    best = in_leaf;
  }

  template <class Visit>
  void visit_range(size_t begin, size_t end, const Point& low, const Point& high,
                   const Visit& visit) const {
    while (end - begin > kLeafSize) {
      const size_t middle = (begin + end) / 2;
      const Node& node = nodes_[middle];
      if (high[node.axis] < node.point[node.axis]) {
        end = middle;
        continue;
      }
      if (low[node.axis] <= node.point[node.axis]) {
        if (node.is_in(low, high)) visit(node.index);
        visit_range(begin, middle, low, high, visit);
      }
      begin = middle + 1;
    }
    for (size_t i = begin; i < end; ++i)
      if (nodes_[i].is_in(low, high)) visit(nodes_[i].index);
  }

  std::vector<Node> nodes_;
};

}  // namespace rubble::cutting
