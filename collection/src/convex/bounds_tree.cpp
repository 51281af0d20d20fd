#include "convex/bounds_tree.hpp"

#include <algorithm>

#include "convex/geometry.hpp"

namespace rubble::convex {

BoundsTree::BoundsTree(std::span<const Bounds> boxes) {
  std::vector<Item> items(boxes.size());
  for (uint32_t i = 0; i < items.size(); ++i) items[i] = {boxes[i].center(), i};
  nodes_.reserve(2 * items.size());
  if (!items.empty()) build(boxes, items);
}

void BoundsTree::build(std::span<const Bounds> boxes, std::span<Item> items) {
  const size_t at = nodes_.size();
  nodes_.push_back({boxes[items[0].index], 0, items[0].index});
  if (items.size() == 1) return;

  Bounds centers;
  for (const Item& item : items) centers.add(item.center);
  const int axis = longest_axis(Vec3d(centers.size()));
  const size_t half = items.size() / 2;
  std::nth_element(items.begin(), items.begin() + ptrdiff_t(half), items.end(),
                   [axis](const Item& a, const Item& b) {
                     return std::pair(a.center[axis], a.index) < std::pair(b.center[axis], b.index);
                   });
  build(boxes, items.first(half));
  const auto second = uint32_t(nodes_.size());
  build(boxes, items.subspan(half));
  nodes_[at] = {nodes_[at + 1].box, second};
  nodes_[at].box.add(nodes_[second].box);
}

}  // namespace rubble::convex
