#include "collision/aabb_tree.hpp"
#include "simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/aabb_tree_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rubble::collision::HWY_NAMESPACE {

using namespace lanes::HWY_NAMESPACE;

// A test gives a bit for each of the node's boxes from `i` on that passes.

struct OverlapTest {
  HWY_INLINE explicit OverlapTest(const Bounds& box) : low(splat(box.low)), high(splat(box.high)) {}

  HWY_INLINE uint32_t operator()(const BoxNode& node, uint32_t i) const {
    const Mask x = hn::And(load(node.low[0] + i) <= high.x, load(node.high[0] + i) >= low.x);
    const Mask y = hn::And(load(node.low[1] + i) <= high.y, load(node.high[1] + i) >= low.y);
    const Mask z = hn::And(load(node.low[2] + i) <= high.z, load(node.high[2] + i) >= low.z);
    return bits_of(hn::And(x, hn::And(y, z)));
  }

  Vectors low, high;
};

/// SweptBox::entry, operation for operation.
struct SweepTest {
  HWY_INLINE explicit SweepTest(const SweptBox& box) : overlaps(box.bounds()), box(box) {}

  HWY_INLINE uint32_t operator()(const BoxNode& node, uint32_t i) const {
    const uint32_t near = overlaps(node, i);
    if (near == 0) return 0;
    Floats enter = splat(0.0f), leave = splat(1.0f);
    for (int axis = 0; axis < 3; ++axis) {
      if (box.travel[axis] == 0) continue;
      const Floats travel = splat(box.travel[axis]);
      const Floats a = (load(node.low[axis] + i) - splat(box.start.high[axis])) / travel,
                   b = (load(node.high[axis] + i) - splat(box.start.low[axis])) / travel;
      enter = hn::Max(enter, hn::Min(a, b));
      leave = hn::Min(leave, hn::Max(a, b));
    }
    return near & bits_of(enter <= leave * splat(SweptBox::kRounding));
  }

  OverlapTest overlaps;
  SweptBox box;
};

template <class Test, class Box>
void search(const BoxNode* nodes, std::span<const uint32_t> roots, const Box& box,
            std::vector<uint32_t>& found) {
  constexpr uint32_t kStackSize = 128;
  const Test test(box);
  uint32_t stack[kStackSize];
  for (const uint32_t root : roots) {
    uint32_t size = 0;
    for (stack[size++] = root; size > 0;) {
      const BoxNode& node = nodes[stack[--size]];
      uint32_t hits = 0;
      for (uint32_t i = 0; i < BoxNode::kWidth; i += kLanes) hits |= test(node, i) << i;
      for (; hits; hits &= hits - 1) {
        const uint32_t child = node.children[std::countr_zero(hits)];
        if (child & BoxNode::kItem) {
          if (child != BoxNode::kUnused) found.push_back(child ^ BoxNode::kItem);
        } else if (size < kStackSize) {
          stack[size++] = child;
        } else {
          search<Test>(nodes, {&child, 1}, box, found);
        }
      }
    }
  }
}

BoxKernels make_box_kernels() { return {search<OverlapTest, Bounds>, search<SweepTest, SweptBox>}; }

}  // namespace rubble::collision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rubble::collision {

BoxKernels box_kernels(Simd simd) { return RUBBLE_KERNEL(simd, make_box_kernels)(); }

}  // namespace rubble::collision
#endif
