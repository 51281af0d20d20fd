#include "collision/aabb_tree.hpp"

#include "collision/spatial/loose_tree.hpp"

namespace rubble::collision {

AabbTree::AabbTree(Simd simd, std::span<const Bounds> boxes) : kernels_(box_kernels(simd)) {
  std::vector<spatial::Entry> entries;
  entries.reserve(boxes.size());
  for (uint32_t id = 0; id < boxes.size(); ++id)
    entries.push_back(spatial::Entry::of(id, boxes[id]));
  spatial::LooseTree tree(simd);
  spatial::Work unlimited;
  tree.start(entries);
  tree.build(boxes, unlimited);
  nodes_.assign(tree.nodes().begin(), tree.nodes().end());
}

void AabbTree::query(const Bounds& box, std::vector<uint32_t>& found) const {
  kernels_.still(nodes_.data(), spatial::kRoot, box, found);
}

void AabbTree::query(const SweptBox& box, std::vector<uint32_t>& found) const {
  kernels_.swept(nodes_.data(), spatial::kRoot, box, found);
}

}  // namespace rubble::collision
