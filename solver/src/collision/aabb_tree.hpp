// A bounding-volume hierarchy with sixteen boxes to a node, so that a node is one SIMD test.
#pragma once

#include <cstdint>
#include <rubble/math.hpp>
#include <rubble/simd.hpp>
#include <span>
#include <vector>

#include "collision/swept_box.hpp"

namespace rubble::collision {

struct alignas(64) BoxNode {
  static constexpr uint32_t kWidth = 16;
  static constexpr uint32_t kItem = 1u << 31;  ///< Marks a child that is an id, not a node.
  static constexpr uint32_t kUnused = ~0u;

  float low[3][kWidth], high[3][kWidth];  ///< An unused place has empty bounds.
  uint32_t children[kWidth];
};

/// Each appends the ids below `roots` that pass Bounds::overlaps or SweptBox::entry, exactly.
struct BoxKernels {
  template <class Box>
  using Search = void (*)(const BoxNode* nodes, std::span<const uint32_t> roots, const Box& box,
                          std::vector<uint32_t>& found);
  Search<Bounds> still;
  Search<SweptBox> swept;
};

BoxKernels box_kernels(Simd simd);

/// For boxes that never change: a mesh's triangles, or the hulls of a compound or a collection.
class AabbTree {
 public:
  /// Holds each box under its index.
  AabbTree(Simd simd, std::span<const Bounds> boxes);

  /// Appends the ids whose boxes overlap `box`, in an order that depends on the tree.
  void query(const Bounds& box, std::vector<uint32_t>& found) const;
  void query(const SweptBox& box, std::vector<uint32_t>& found) const;

 private:
  BoxKernels kernels_;
  std::vector<BoxNode> nodes_;
};

}  // namespace rubble::collision
