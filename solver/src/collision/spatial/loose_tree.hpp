// An AABB tree that follows its boxes by enlarging its nodes.
#pragma once

#include "collision/spatial/nodes.hpp"
#include "collision/spatial/splitter.hpp"

namespace rubble::collision::spatial {

class LooseTree final : public Layout {
 public:
  explicit LooseTree(Simd simd);

  void start(std::span<Entry> entries) override;
  bool build(Boxes boxes, Work& work) override;
  void set(uint32_t id, const Bounds& box) override;
  void remove(uint32_t id) override;
  void flush(Boxes boxes, Work& work) override;
  double wear() const override { return wear_; }

  void query(const Bounds& box, std::vector<uint32_t>& found) const override {
    kernels_.still(nodes_.data(), kRoot, box, found);
  }
  void query(const SweptBox& box, std::vector<uint32_t>& found) const override {
    kernels_.swept(nodes_.data(), kRoot, box, found);
  }

  /// Whether the id is in the tree, or waits for flush().
  bool has(uint32_t id) const {
    return id < slots_.size() && (slots_[id] == kWaiting || nodes_.holds(slots_[id], id));
  }
  std::span<const BoxNode> nodes() const { return nodes_; }

 private:
  static constexpr uint32_t kWaiting = kNowhere - 1;  // In place of a slot.
  struct Link {
    uint32_t parent_slot = kNowhere;
    double built_area = 0;
  };

  uint32_t& slot_of(uint32_t id);
  uint32_t add_node();
  /// Puts a node or an item in a slot.
  void place(uint32_t slot, const Bounds& box, uint32_t child);
  /// Gives an empty node its boxes, or has the splitter find its children.
  void fill(uint32_t node, std::span<Entry> entries, Boxes boxes, Work& work);
  void insert(const Bounds& box, uint32_t child, Work& work);
  void enlarge_above(uint32_t slot, const Bounds& box);

  BoxKernels kernels_;
  Nodes nodes_;
  std::vector<Link> links_;      // For each node.
  std::vector<uint32_t> slots_;  // For each id.
  std::vector<uint32_t> waiting_;
  std::vector<Entry> newcomers_;
  Splitter splitter_;  // Its runs are numbered by the slots that they are for.
  double wear_ = 0;
};

}  // namespace rubble::collision::spatial
