#include "dynamics/pairs.hpp"

#include <numeric>
#include <tuple>
#include <utility>

#include "dynamics/sweep.hpp"

namespace rubble::dynamics {
namespace {

constexpr size_t kRowsAhead = 8;
/// Fewer pairs, and their shapes, stay in the cache in any order.
constexpr size_t kFewestToSort = 8192;
constexpr size_t kFewestPairsInRegion = 256, kPairsPerSample = 64;
/// A label is twice a pair's region, plus one if it has points.
constexpr uint32_t kGapLabel = 0;

}  // namespace

Pair Pairs::make_pair(size_t newcomer, const Colliders& colliders) {
  Couple couple = newcomers_[newcomer];
  using Kind = collision::Geometry::Kind;
  const auto shape = [&](uint32_t c) -> auto& { return *colliders.info[c].geometry; };
  const auto rank = [&](uint32_t c) {
    return std::tuple(shape(c).kind == Kind::Surface, shape(c).turning_radius(), c);
  };
  if (rank(couple.a) < rank(couple.b)) std::swap(couple.a, couple.b);
  const collision::Geometry &a = shape(couple.a), &b = shape(couple.b);
  const float margin = contact_margin(std::min(a.outer_radius(), b.outer_radius()));
  // A round shape's points would roll away with it, and cost less to find than to keep right.
  const bool round = b.kind >= Kind::Rod || a.kind == Kind::Rod;
  if (a.kind == Kind::Surface) ++surface_count_;
  return {.a = couple.a,
          .b = couple.b,
          .row = a.kind == Kind::Surface ? Pair::Row::Surface : Pair::Row::Convex,
          .margin = margin,
          .reuse_distance = round ? 0 : margin};
}

void Pairs::provide_for(size_t count) {
  provide(pairs, count);
  provide(patches, count);
  if (count >= kFewestToSort) provide(sorted_, count);
  keys.make_room(count);
}

void Pairs::add(std::span<const Couple> couples) {
  for (const Couple& couple : couples) keys.insert(couple.a, couple.b);
  newcomers_.insert(newcomers_.end(), couples.begin(), couples.end());
}

void Pairs::remove(uint32_t row) {
  const Pair& pair = pairs[row];
  if (pair.row != Pair::Row::Extra) keys.erase(pair.a, pair.b);
  if (pair.row == Pair::Row::Surface) --surface_count_;
  gaps_.push_back(row);
}

ParkedPair Pairs::park(uint32_t row) {
  gaps_.push_back(row);
  return {pairs[row], patches[row]};
}

void Pairs::unpark(const ParkedPair& parked) {
  pairs.push_back(parked.pair);
  patches.push_back(parked.patch);
  ++out_of_place_;
}

void Pairs::rearrange(const Colliders& colliders, Executor* executor) {
  const size_t count = size() + newcomers_.size() - gaps_.size();
  out_of_place_ += std::max(newcomers_.size(), gaps_.size());
  if (count >= kFewestToSort && out_of_place_ > count / 4)
    sort(colliders, executor);
  else
    fill_gaps(colliders, executor);
  pairs.resize(count);
  patches.resize(count);
  gaps_.clear();
  newcomers_.clear();
}

void Pairs::fill_gaps(const Colliders& colliders, Executor* executor) {
  const size_t old_size = size(), new_size = old_size + newcomers_.size() - gaps_.size();
  for (size_t row = old_size; row < new_size; ++row) gaps_.push_back(uint32_t(row));
  movers_.clear();
  for (size_t row = old_size; row-- > new_size;) {
    if (gaps_.back() == row)
      gaps_.pop_back();
    else
      movers_.push_back(uint32_t(row));
  }

  resize_with_room(pairs, std::max(old_size, new_size));
  resize_with_room(patches, pairs.size());
  sweep(executor, gaps_.size(), kPairsPerRun, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) {
      if (i + kRowsAhead < end) prefetch(&pairs[gaps_[i + kRowsAhead]]);
      Pair& pair = pairs[gaps_[i]];
      if (i < newcomers_.size()) {
        pair = make_pair(i, colliders);
      } else {
        const uint32_t mover = movers_[i - newcomers_.size()];
        pair = pairs[mover];
        if (pair.point_count > 0) patches[gaps_[i]] = patches[mover];
      }
    }
  });
}

void Pairs::find_order(const Colliders& colliders, Executor* executor) {
  const size_t rows = size(), count = rows + newcomers_.size();
  const auto position = [&](size_t i) {
    if (i < rows) return colliders.state[pairs[i].b].position;
    const ColliderState &a = colliders.state[newcomers_[i - rows].a],
                        &b = colliders.state[newcomers_[i - rows].b];
    return (a.turning_radius < b.turning_radius ? a : b).position;
  };
  regions_.divide(count, kFewestPairsInRegion, kPairsPerSample, position);
  renew(labels_, count);
  sweep(executor, count, 4 * kPairsPerRun, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i)
      labels_[i] = 2 * regions_.region_of(position(i)) + (i < rows && pairs[i].point_count > 0);
  });
  for (const uint32_t gap : gaps_) labels_[gap] = kGapLabel;

  starts_.assign(2 * Regions::nodes_at(regions_.depth()).end(), 0);
  for (const uint32_t label : labels_) ++starts_[label];
  std::exclusive_scan(starts_.begin() + 1, starts_.end(), starts_.begin() + 1, 0u);
  renew(order_, count - gaps_.size());
  patch_moves_.clear();
  for (uint32_t i = 0; i < count; ++i)
    if (labels_[i] != kGapLabel) order_[starts_[labels_[i]]++] = i;
  for (size_t label = 1; label + 2 < starts_.size(); label += 2)
    for (uint32_t row = starts_[label + 1]; row < starts_[label + 2]; ++row)
      patch_moves_.push_back({order_[row], row});
}

void Pairs::sort(const Colliders& colliders, Executor* executor) {
  find_order(colliders, executor);
  const auto for_each = [&](size_t count, const auto& work) {
    sweep(executor, count, kPairsPerRun, [&](size_t begin, size_t end, int) {
      for (size_t i = begin; i < end; ++i) work(i);
    });
  };
  renew(sorted_, order_.size());
  for_each(order_.size(), [&](size_t i) {
    sorted_[i] = order_[i] < size() ? pairs[order_[i]] : make_pair(order_[i] - size(), colliders);
  });
  pairs.swap(sorted_);

  // Few pairs have patches, so these go by way of a short list.
  renew(moving_patches_, patch_moves_.size());
  for_each(patch_moves_.size(),
           [&](size_t i) { moving_patches_[i] = patches[patch_moves_[i].from]; });
  renew(patches, size());
  for_each(patch_moves_.size(),
           [&](size_t i) { patches[patch_moves_[i].to] = moving_patches_[i]; });
  out_of_place_ = 0;
}

}  // namespace rubble::dynamics
