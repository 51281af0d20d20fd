#include "collision/aabb_tree.hpp"

#include <algorithm>
#include <array>

namespace rubble::collision {
namespace {

/// How much the nodes may grow, as a share of their area, before a rebuild pays for itself.
constexpr double kLooseness = 0.6;

double area_of(const Bounds& box) {
  const Vec3d size(box.size());
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

Bounds joined(Bounds a, const Bounds& b) {
  a.add(b);
  return a;
}

/// Splits `items` into `count` runs of nearly equal length that are compact in space.
template <class Item, class Visit>
void partition(std::span<Item> items, size_t count, const Visit& visit) {
  if (count == 1) return visit(items);
  Bounds centers;
  for (const Item& item : items) centers.add(item.box.low + item.box.high);
  const Vec3 size = centers.size();
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const size_t half = count / 2, middle = items.size() * half / count;
  for (Item& item : items) item.key = item.box.low[axis] + item.box.high[axis];
  std::nth_element(items.begin(), items.begin() + middle, items.end(),
                   [](const Item& a, const Item& b) { return a.key < b.key; });
  partition(items.first(middle), half, visit);
  partition(items.subspan(middle), count - half, visit);
}

}  // namespace

AabbTree::AabbTree(Simd simd) : query_(tree_query_kernel(simd)) { add_node(kNowhere); }

AabbTree::AabbTree(Simd simd, std::span<const Bounds> boxes) : AabbTree(simd) {
  for (uint32_t id = 0; id < boxes.size(); ++id) set(id, boxes[id]);
  tidy();
  waiting_ = std::vector<Item>();
}

void AabbTree::set(uint32_t id, const Bounds& box) {
  if (id >= slots_.size()) slots_.resize(id + 1, kNowhere);
  uint32_t& slot = slots_[id];
  if (slot == kNowhere) {
    slot = kWaiting | uint32_t(waiting_.size());
    waiting_.push_back({box, id});
    ++count_;
    ++edits_;
  } else if (slot & kWaiting) {
    waiting_[slot ^ kWaiting].box = box;
  } else {
    put_box(slot, box);
    enlarge_above(slot, box);
  }
}

void AabbTree::remove(uint32_t id) {
  if (id >= slots_.size() || slots_[id] == kNowhere) return;
  const uint32_t slot = slots_[id];
  if (slot & kWaiting) {
    waiting_[slot ^ kWaiting] = waiting_.back();
    slots_[waiting_.back().id] = slot;
    waiting_.pop_back();
  } else {
    put_box(slot, {});
    nodes_[slot / kWidth].children[slot % kWidth] = kUnused;
  }
  slots_[id] = kNowhere;
  --count_;
  ++edits_;
}

void AabbTree::query(uint32_t node, const SweptBox& box, std::vector<uint32_t>& found) const {
  for (uint32_t i = 0; i < kWidth; ++i) {
    const uint32_t child = nodes_[node].children[i];
    if (child == kUnused || !box.entry(box_in(node * kWidth + i))) continue;
    if (child & kItem)
      found.push_back(child ^ kItem);
    else
      query(child, box, found);
  }
}

void AabbTree::tidy() {
  if (edits_ > count_ / 4 || added_area_ > kLooseness * built_area_) return rebuild();
  while (!waiting_.empty() && insert(waiting_.back())) waiting_.pop_back();
  if (!waiting_.empty()) rebuild();
}

Bounds AabbTree::box_in(uint32_t slot) const {
  const Node& node = nodes_[slot / kWidth];
  const uint32_t i = slot % kWidth;
  return {{node.low[0][i], node.low[1][i], node.low[2][i]},
          {node.high[0][i], node.high[1][i], node.high[2][i]}};
}

void AabbTree::put_box(uint32_t slot, const Bounds& box) {
  Node& node = nodes_[slot / kWidth];
  for (int axis = 0; axis < 3; ++axis) {
    node.low[axis][slot % kWidth] = box.low[axis];
    node.high[axis][slot % kWidth] = box.high[axis];
  }
}

void AabbTree::put_item(uint32_t slot, const Item& item) {
  put_box(slot, item.box);
  nodes_[slot / kWidth].children[slot % kWidth] = kItem | item.id;
  slots_[item.id] = slot;
}

uint32_t AabbTree::add_node(uint32_t parent_slot) {
  const auto index = uint32_t(nodes_.size());
  std::fill_n(nodes_.emplace_back().children, kWidth, kUnused);
  for (uint32_t i = 0; i < kWidth; ++i) put_box(index * kWidth + i, {});
  parent_slots_.push_back(parent_slot);
  if (parent_slot != kNowhere) nodes_[parent_slot / kWidth].children[parent_slot % kWidth] = index;
  return index;
}

void AabbTree::enlarge_above(uint32_t slot, const Bounds& box) {
  while ((slot = parent_slots_[slot / kWidth]) != kNowhere) {
    const Bounds old = box_in(slot);
    if (old.contains(box)) return;
    put_box(slot, joined(old, box));
    added_area_ += area_of(joined(old, box)) - area_of(old);
  }
}

bool AabbTree::insert(const Item& item) {
  uint32_t node = 0;
  for (uint32_t depth = 1; depth < kMaxDepth; ++depth) {
    // The child that grows least, and any free slot beside it.
    uint32_t best = kNowhere, free = kNowhere;
    double least = 0;
    for (uint32_t slot = node * kWidth; slot < (node + 1) * kWidth; ++slot) {
      if (nodes_[node].children[slot % kWidth] == kUnused) {
        free = slot;
        continue;
      }
      const double cost = area_of(joined(box_in(slot), item.box)) - 0.99 * area_of(box_in(slot));
      if (best == kNowhere || cost < least) best = slot, least = cost;
    }
    const uint32_t child = best == kNowhere ? kUnused : nodes_[node].children[best % kWidth];
    if (!(child & kItem)) {
      node = child;
      continue;
    }
    if (free == kNowhere) {
      const Item sibling{box_in(best), child ^ kItem};
      free = add_node(best) * kWidth;
      put_item(free++, sibling);
    }
    put_item(free, item);
    enlarge_above(free, item.box);
    return true;
  }
  return false;
}

void AabbTree::rebuild() {
  for (uint32_t slot = 0; slot < nodes_.size() * kWidth; ++slot) {
    const uint32_t child = nodes_[slot / kWidth].children[slot % kWidth];
    if (child != kUnused && (child & kItem)) waiting_.push_back({box_in(slot), child ^ kItem});
  }
  nodes_.clear();
  parent_slots_.clear();
  edits_ = 0;
  built_area_ = added_area_ = 0;
  build(add_node(kNowhere), waiting_);
  waiting_.clear();
}

Bounds AabbTree::build(uint32_t node, std::span<Item> items) {
  Bounds whole;
  uint32_t slot = node * kWidth;
  if (items.size() <= kWidth) {
    for (const Item& item : items) {
      put_item(slot++, item);
      whole.add(item.box);
    }
    return whole;
  }
  size_t per_child = kWidth;
  while (per_child * kWidth < items.size()) per_child *= kWidth;
  partition(items, (items.size() + per_child - 1) / per_child, [&](std::span<Item> run) {
    const Bounds box = build(add_node(slot), run);
    put_box(slot++, box);
    whole.add(box);
    built_area_ += area_of(box);
  });
  return whole;
}

}  // namespace rubble::collision
