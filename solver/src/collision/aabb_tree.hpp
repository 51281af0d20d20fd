// A bounding-volume hierarchy with sixteen boxes to a node, so that a node is one SIMD test.
#pragma once

#include <cstdint>
#include <rubble/math.hpp>
#include <rubble/simd.hpp>
#include <span>
#include <vector>

#include "collision/swept_box.hpp"

namespace rubble::collision {

/// Holds small integer ids. Changes only ever enlarge nodes; tidy() rebuilds the tree once that
/// has made it loose.
class AabbTree {
 public:
  static constexpr uint32_t kWidth = 16;
  static constexpr uint32_t kItem = 1u << 31;  ///< Marks a child that is an id, not a node.
  static constexpr uint32_t kUnused = ~0u;
  static constexpr uint32_t kMaxDepth = 12;

  struct alignas(64) Node {
    float low[3][kWidth], high[3][kWidth];  ///< An unused slot has empty bounds.
    uint32_t children[kWidth];
  };
  using Query = void (*)(const Node* nodes, const Bounds& box, std::vector<uint32_t>& found);

  explicit AabbTree(Simd simd);
  /// Holds each box under its index.
  AabbTree(Simd simd, std::span<const Bounds> boxes);

  /// Inserts or moves. Queries see a new id only after tidy().
  void set(uint32_t id, const Bounds& box);
  void remove(uint32_t id);
  void tidy();

  /// Appends the ids whose boxes overlap `box`, in an order that depends on the tree.
  void query(const Bounds& box, std::vector<uint32_t>& found) const {
    query_(nodes_.data(), box, found);
  }
  void query(const SweptBox& box, std::vector<uint32_t>& found) const { query(0, box, found); }

 private:
  static constexpr uint32_t kNowhere = ~0u;
  static constexpr uint32_t kWaiting = 1u
                                       << 31;  // Marks an index in `waiting_`, in place of a slot.
  struct Item {
    Bounds box;
    uint32_t id;
    float key = 0;  // What it is being sorted by.
  };

  void query(uint32_t node, const SweptBox& box, std::vector<uint32_t>& found) const;
  // A slot is a node's index times kWidth, plus a place in it.
  Bounds box_in(uint32_t slot) const;
  void put_box(uint32_t slot, const Bounds& box);
  void put_item(uint32_t slot, const Item& item);
  uint32_t add_node(uint32_t parent_slot);
  void enlarge_above(uint32_t slot, const Bounds& box);
  /// Fails if the tree would get too deep.
  bool insert(const Item& item);
  void rebuild();
  Bounds build(uint32_t node, std::span<Item> items);

  Query query_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> parent_slots_;  // For each node.
  std::vector<uint32_t> slots_;         // For each id.
  std::vector<Item> waiting_;
  uint32_t count_ = 0;
  uint32_t edits_ = 0;                      // Insertions and removals since the last rebuild.
  double built_area_ = 0, added_area_ = 0;  // Of the nodes' boxes: what queries cost.
};

AabbTree::Query tree_query_kernel(Simd simd);

}  // namespace rubble::collision
