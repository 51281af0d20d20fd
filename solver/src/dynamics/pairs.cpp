#include "dynamics/pairs.hpp"

#include <tuple>
#include <utility>

#include "dynamics/sweep.hpp"

namespace rubble::dynamics {
namespace {

constexpr size_t kRowsPerRun = 256, kRowsAhead = 8;

Pair pair_of(Couple couple, const Colliders& colliders) {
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
  return {.a = couple.a,
          .b = couple.b,
          .row = a.kind == Kind::Surface ? Pair::Row::Surface : Pair::Row::Convex,
          .margin = margin,
          .reuse_distance = round ? 0 : margin};
}

}  // namespace

void Pairs::add(std::span<const Couple> couples) {
  for (const Couple& couple : couples) keys.insert(couple.a, couple.b);
  newcomers_.insert(newcomers_.end(), couples.begin(), couples.end());
}

void Pairs::remove(uint32_t row) {
  const Pair& pair = pairs[row];
  if (pair.row != Pair::Row::Extra) keys.erase(pair.a, pair.b);
  surface_count_ -= pair.row == Pair::Row::Surface;
  gaps_.push_back(row);
}

ParkedPair Pairs::park(uint32_t row) {
  gaps_.push_back(row);
  return {pairs[row], patches[row]};
}

void Pairs::unpark(const ParkedPair& parked) {
  pairs.push_back(parked.pair);
  patches.push_back(parked.patch);
}

void Pairs::rearrange(const Colliders& colliders, Executor* executor) {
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
  std::atomic<size_t> surfaces = 0;
  sweep(executor, gaps_.size(), kRowsPerRun, [&](size_t begin, size_t end, int) {
    size_t found = 0;
    for (size_t i = begin; i < end; ++i) {
      if (i + kRowsAhead < end) prefetch(&pairs[gaps_[i + kRowsAhead]]);
      Pair& pair = pairs[gaps_[i]];
      if (i < newcomers_.size()) {
        pair = pair_of(newcomers_[i], colliders);
        found += pair.row == Pair::Row::Surface;
      } else {
        const uint32_t mover = movers_[i - newcomers_.size()];
        pair = pairs[mover];
        if (pair.point_count > 0) patches[gaps_[i]] = patches[mover];
      }
    }
    if (found > 0) surfaces += found;
  });
  surface_count_ += surfaces;
  pairs.resize(new_size);
  patches.resize(new_size);
  gaps_.clear();
  newcomers_.clear();
}

}  // namespace rubble::dynamics
