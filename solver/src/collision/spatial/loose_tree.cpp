#include "collision/spatial/loose_tree.hpp"

#include <utility>

namespace rubble::collision::spatial {
namespace {

/// Of an insertion or a removal.
constexpr double kWearPerEdit = 0.125;

}  // namespace

LooseTree::LooseTree(Simd simd) : kernels_(box_kernels(simd)) { add_node(); }

uint32_t& LooseTree::slot_of(uint32_t id) {
  if (id >= slots_.size()) slots_.resize(id + 1, kNowhere);
  return slots_[id];
}

uint32_t LooseTree::add_node() {
  links_.emplace_back();
  return nodes_.add();
}

void LooseTree::place(uint32_t slot, const Bounds& box, uint32_t child) {
  nodes_.put(slot, box, child);
  if (child & BoxNode::kItem)
    slot_of(child ^ BoxNode::kItem) = slot;
  else
    links_[child] = {slot, area_of(box)};
}

void LooseTree::start(std::span<Entry> entries) {
  nodes_.clear();
  links_.clear();
  nodes_.reserve(entries.size() / (kWidth / 2) + 1);  // So that growing copies nothing.
  wear_ = 0;
  splitter_.add({entries, kNowhere});
}

bool LooseTree::build(Boxes boxes, Work& work) {
  while (const auto run = splitter_.next(work)) {
    const uint32_t node = add_node();
    if (run->number != kNowhere) place(run->number, {}, node);
    fill(node, run->entries, boxes, work);
  }
  return splitter_.finished();
}

void LooseTree::fill(uint32_t node, std::span<Entry> entries, Boxes boxes, Work& work) {
  uint32_t slot = node * kWidth;
  work.done += Work::kPerNode;
  if (entries.size() > kWidth) {
    size_t per_child = kWidth;
    while (per_child * kWidth < entries.size()) per_child *= kWidth;
    return splitter_.add({entries, slot, uint32_t((entries.size() + per_child - 1) / per_child)});
  }
  Bounds whole;
  for (const Entry& entry : entries) {
    if (boxes[entry.id].empty()) continue;
    place(slot++, boxes[entry.id], BoxNode::kItem | entry.id);
    whole.add(boxes[entry.id]);
  }
  work.done += entries.size() * Work::kPerBox;
  for (; (slot = links_[node].parent_slot) != kNowhere; node = slot / kWidth)
    place(slot, joined(nodes_.box(slot), whole), node);
}

void LooseTree::set(uint32_t id, const Bounds& box) {
  uint32_t& slot = slot_of(id);
  if (nodes_.holds(slot, id)) {
    nodes_.put(slot, box);
    enlarge_above(slot, box);
  } else if (std::exchange(slot, kWaiting) != kWaiting) {
    waiting_.push_back(id);
  }
}

void LooseTree::remove(uint32_t id) {
  if (id >= slots_.size() || !nodes_.holds(slots_[id], id)) return;
  nodes_.vacate(slots_[id]);
  wear_ += kWearPerEdit;
}

void LooseTree::flush(Boxes boxes, Work& work) {
  Bounds whole;
  newcomers_.clear();
  for (const uint32_t id : waiting_) {
    slots_[id] = kNowhere;
    if (boxes[id].empty()) continue;
    newcomers_.push_back(Entry::of(id, boxes[id]));
    whole.add(boxes[id]);
  }
  waiting_.clear();
  wear_ += kWearPerEdit * double(newcomers_.size());

  if (newcomers_.size() <= kWidth) {
    for (const Entry& entry : newcomers_) insert(boxes[entry.id], BoxNode::kItem | entry.id, work);
    return;
  }
  // One by one, a burst in one place would make a long chain. It gets a branch of its own.
  const auto branch = uint32_t(nodes_.size());
  Work unlimited;
  splitter_.add({newcomers_, kNowhere});
  build(boxes, unlimited);
  work.done += unlimited.done;
  insert(whole, branch, work);
}

void LooseTree::insert(const Bounds& box, uint32_t child, Work& work) {
  for (uint32_t node = 0;;) {
    work.done += Work::kPerNode;
    // The child that grows least, and of those the smallest.
    uint32_t best = kNowhere;
    double least = 0;
    for (uint32_t slot = node * kWidth; slot < (node + 1) * kWidth; ++slot) {
      if (nodes_.child(slot) == BoxNode::kUnused) continue;
      const double cost = area_of(joined(nodes_.box(slot), box)) - 0.99 * area_of(nodes_.box(slot));
      if (best == kNowhere || cost < least) best = slot, least = cost;
    }
    // It goes down only into a node that it would not double.
    if (best != kNowhere && !(nodes_.child(best) & BoxNode::kItem) &&
        least < area_of(nodes_.box(best)) && 2 * area_of(box) < area_of(nodes_.box(best))) {
      node = nodes_.child(best);
      continue;
    }
    uint32_t slot = nodes_.free_slot(node);
    if (slot == kNowhere) {
      const uint32_t fork = add_node();
      slot = fork * kWidth;
      place(slot++, nodes_.box(best), nodes_.child(best));
      place(best, joined(nodes_.box(best), box), fork);
      enlarge_above(best, box);
    }
    place(slot, box, child);
    return enlarge_above(slot, box);
  }
}

void LooseTree::enlarge_above(uint32_t slot, const Bounds& box) {
  for (;;) {
    const Link& link = links_[slot / kWidth];
    if ((slot = link.parent_slot) == kNowhere) return;
    const Bounds old = nodes_.box(slot), enlarged = joined(old, box);
    if (enlarged == old) return;
    nodes_.put(slot, enlarged);
    // Against the node's own size, so that a terrain or a far-flung body hides nothing.
    wear_ += (area_of(enlarged) - area_of(old)) / link.built_area;
  }
}

}  // namespace rubble::collision::spatial
