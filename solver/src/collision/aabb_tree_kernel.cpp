#include "collision/aabb_tree.hpp"
#include "simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/aabb_tree_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rubble::collision::HWY_NAMESPACE {

using namespace lanes::HWY_NAMESPACE;

void query_tree(const AabbTree::Node* nodes, const Bounds& box, std::vector<uint32_t>& found) {
  const Vectors low = splat(box.low), high = splat(box.high);
  uint32_t stack[AabbTree::kWidth * AabbTree::kMaxDepth];
  uint32_t size = 0;
  for (stack[size++] = 0; size > 0;) {
    const AabbTree::Node& node = nodes[stack[--size]];
    uint32_t hits = 0;
    for (uint32_t i = 0; i < AabbTree::kWidth; i += kLanes) {
      const Mask x = hn::And(load(node.low[0] + i) <= high.x, load(node.high[0] + i) >= low.x);
      const Mask y = hn::And(load(node.low[1] + i) <= high.y, load(node.high[1] + i) >= low.y);
      const Mask z = hn::And(load(node.low[2] + i) <= high.z, load(node.high[2] + i) >= low.z);
      hits |= bits_of(hn::And(x, hn::And(y, z))) << i;
    }
    for (; hits; hits &= hits - 1) {
      const uint32_t child = node.children[std::countr_zero(hits)];
      if (!(child & AabbTree::kItem))
        stack[size++] = child;
      else if (child != AabbTree::kUnused)
        found.push_back(child ^ AabbTree::kItem);
    }
  }
}

}  // namespace rubble::collision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rubble::collision {

AabbTree::Query tree_query_kernel(Simd simd) { return RUBBLE_KERNEL(simd, query_tree); }

}  // namespace rubble::collision
#endif
