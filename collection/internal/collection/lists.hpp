// Small containers of indices.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace rubble::cutting {

constexpr uint32_t kNone = UINT32_MAX;

/// Many lists of indices in one array.
struct Lists {
  std::vector<uint32_t> starts{0};  ///< One more than there are lists.
  std::vector<uint32_t> items;

  uint32_t size() const { return uint32_t(starts.size() - 1); }
  std::span<const uint32_t> operator[](size_t list) const {
    return {items.data() + starts[list], items.data() + starts[list + 1]};
  }
  std::span<uint32_t> operator[](size_t list) {
    return {items.data() + starts[list], items.data() + starts[list + 1]};
  }
  void end_list() { starts.push_back(uint32_t(items.size())); }
};

/// Puts each index below `count` in the list that `list_of` names, in ascending order.
template <class ListOf>
Lists group_by(size_t lists, size_t count, const ListOf& list_of) {
  Lists groups{std::vector<uint32_t>(lists + 1), std::vector<uint32_t>(count)};
  for (uint32_t i = 0; i < count; ++i) ++groups.starts[list_of(i)];
  std::partial_sum(groups.starts.begin(), groups.starts.end(), groups.starts.begin());
  for (auto i = uint32_t(count); i-- > 0;) groups.items[--groups.starts[list_of(i)]] = i;
  return groups;
}

inline std::vector<uint32_t> indices_below(size_t count) {
  std::vector<uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0U);
  return indices;
}

/// A number for each index, shared by the indices of one set.
struct Partition {
  std::vector<uint32_t> set_of;
  uint32_t count = 0;

  Lists members() const {
    return group_by(count, set_of.size(), [&](uint32_t i) { return set_of[i]; });
  }
};

/// Union-find. Threads may work at once on sets that they do not share.
class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parent_(indices_below(count)) {}

  uint32_t root(uint32_t i) {
    while (parent_[i] != i) i = parent_[i] = parent_[parent_[i]];
    return i;
  }
  /// The root of `keeper` stays a root.
  void absorb(uint32_t keeper, uint32_t other) { parent_[root(other)] = root(keeper); }
  /// The lower root stays a root.
  void join(uint32_t a, uint32_t b) {
    a = root(a);
    b = root(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

  /// Numbers the sets in the order of their roots.
  Partition partition() {
    Partition sets{std::vector<uint32_t>(parent_.size())};
    for (uint32_t i = 0; i < parent_.size(); ++i)
      if (parent_[i] == i) sets.set_of[i] = sets.count++;
    for (uint32_t i = 0; i < parent_.size(); ++i) sets.set_of[i] = sets.set_of[root(i)];
    return sets;
  }

 private:
  std::vector<uint32_t> parent_;
};

}  // namespace rubble::cutting
