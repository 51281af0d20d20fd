#include "collection/box_tree.hpp"

namespace rubble::cutting {

BoxTree::BoxTree(std::vector<Extent> boxes) : boxes_(std::move(boxes)) {
  std::vector<Item> items(boxes_.size());
  for (uint32_t i = 0; i < items.size(); ++i) items[i] = {boxes_[i].center(), i};
  order_.reserve(items.size());
  if (!items.empty()) build(items);
}

void BoxTree::build(std::span<Item> items) {
  constexpr size_t kLeafSize = 4;
  const size_t at = nodes_.size();
  nodes_.emplace_back();
  Node node;
  if (items.size() <= kLeafSize) {
    // Sorted, because the order that nth_element leaves differs between libraries.
    std::sort(items.begin(), items.end(), [](auto& a, auto& b) { return a.index < b.index; });
    node = {.first = uint32_t(order_.size()), .count = uint32_t(items.size())};
    for (const Item& item : items) {
      order_.push_back(item.index);
      node.box.add(boxes_[item.index]);
    }
  } else {
    Extent centers;
    for (const Item& item : items) centers.add(item.center);
    const int axis = largest_axis(centers.size());
    const size_t half = items.size() / 2;
    std::nth_element(items.begin(), items.begin() + ptrdiff_t(half), items.end(),
                     [axis](const Item& a, const Item& b) {
                       return std::pair(a.center[axis], a.index) <
                              std::pair(b.center[axis], b.index);
                     });
    build(items.first(half));
    const size_t second = nodes_.size();
    build(items.subspan(half));
    node.box = nodes_[at + 1].box;
    node.box.add(nodes_[second].box);
  }
  node.after = uint32_t(nodes_.size());
  nodes_[at] = node;
}

}  // namespace rubble::cutting
