#include "collection/box_tree.hpp"

namespace rubble::cutting {
namespace {

constexpr size_t kLeafSize = 6;
constexpr size_t kMostUneven = 8;  // The lesser side of a split has one in so many, or more.

}  // namespace

struct BoxTree::Center {
  std::array<float, 3> at;  ///< From the middle of all, so that floats are enough.
  uint32_t index;
};

BoxTree::BoxTree(std::span<const Extent> boxes) {
  if (boxes.empty()) return;
  Extent all;
  for (const Extent& box : boxes) all.add(box);
  std::vector<Center> centers(boxes.size());
  for (uint32_t i = 0; i < centers.size(); ++i) {
    const Vec3 offset(boxes[i].center() - all.center());
    const Vec3 at = is_finite(offset) ? offset : Vec3{};  // An empty box has no centre.
    centers[i] = {{at.x, at.y, at.z}, i};
  }
  items_.reserve(boxes.size());
  nodes_.reserve(4 * boxes.size() / kLeafSize + 1);
  build(boxes, centers);
}

/// Splits at the middle of the longest axis, or failing that at the median. Returns how many come
/// first.
size_t BoxTree::divide(std::span<Center> centers) {
  Bounds bounds;
  for (const Center& center : centers) bounds.add(Vec3{center.at[0], center.at[1], center.at[2]});
  const int axis = largest_axis(Vec3d(bounds.size()));
  const float middle = bounds.center()[axis];
  size_t below = 0;
  for (Center& center : centers) {  // Without the branch that std::partition would mispredict.
    const bool is_below = center.at[axis] < middle;
    std::swap(center, centers[below]);
    below += is_below;
  }
  if (kMostUneven * std::min(below, centers.size() - below) >= centers.size()) return below;

  const size_t half = centers.size() / 2;
  std::nth_element(centers.begin(), centers.begin() + ptrdiff_t(half), centers.end(),
                   [axis](const Center& a, const Center& b) {
                     return std::pair(a.at[axis], a.index) < std::pair(b.at[axis], b.index);
                   });
  return half;
}

void BoxTree::build(std::span<const Extent> boxes, std::span<Center> centers) {
  const size_t at = nodes_.size();
  nodes_.emplace_back();
  Node node;
  if (centers.size() <= kLeafSize) {
    // Sorted, because the order that nth_element leaves differs between libraries.
    std::sort(centers.begin(), centers.end(), [](auto& a, auto& b) { return a.index < b.index; });
    node = {.first = uint32_t(items_.size()), .count = uint32_t(centers.size())};
    for (const Center& center : centers) {
      items_.push_back({boxes[center.index], center.index});
      node.box.add(boxes[center.index]);
    }
  } else {
    const size_t count = divide(centers);
    build(boxes, centers.first(count));
    const size_t second = nodes_.size();
    build(boxes, centers.subspan(count));
    node.box = nodes_[at + 1].box;
    node.box.add(nodes_[second].box);
  }
  node.after = uint32_t(nodes_.size());
  nodes_[at] = node;
}

}  // namespace rubble::cutting
