#include "dynamics/pairs.hpp"

#include <tuple>
#include <utility>

namespace rubble::dynamics {
namespace {

/// Of whichever would roll on the other.
float rolling_radius(const collision::Geometry& a, const collision::Geometry& b) {
  const auto radius = [](const collision::Geometry& geometry) {
    return geometry.surface ? Bounds::kFar : geometry.inner_radius();
  };
  return std::min(radius(a), radius(b));
}

}  // namespace

bool PairKeys::insert(uint32_t a, uint32_t b) {
  if (3 * count_ >= keys_.size()) {
    const std::vector<uint64_t> old = std::exchange(keys_, std::vector<uint64_t>(2 * keys_.size()));
    --shift_;
    for (const uint64_t key : old)
      if (key != kEmpty) keys_[find(key)] = key;
  }
  uint64_t& slot = keys_[find(key_of(a, b))];
  if (slot != kEmpty) return false;
  slot = key_of(a, b);
  ++count_;
  return true;
}

void PairKeys::erase(uint32_t a, uint32_t b) {
  // Later keys of the same run move back into the hole, unless that would put them before their
  // home.
  const size_t mask = keys_.size() - 1;
  size_t hole = find(key_of(a, b));
  for (size_t slot = (hole + 1) & mask; keys_[slot] != kEmpty; slot = (slot + 1) & mask) {
    if (((slot - home_of(keys_[slot])) & mask) < ((slot - hole) & mask)) continue;
    keys_[hole] = keys_[slot];
    hole = slot;
  }
  keys_[hole] = kEmpty;
  --count_;
}

void Pairs::add(uint32_t a, uint32_t b, const Colliders& colliders) {
  using Kind = collision::Geometry::Kind;
  const auto kind = [&](uint32_t c) { return colliders.info[c].geometry->kind; };
  if (std::max(kind(a), kind(b)) <= Kind::Surface || !keys_.insert(a, b)) return;
  const auto rank = [&](uint32_t c) {
    return std::tuple(kind(c) == Kind::Surface, colliders.state[c].turning_radius, c);
  };
  if (rank(a) < rank(b)) std::swap(a, b);
  const Collider &first = colliders.info[a], &second = colliders.info[b];
  const float margin =
      contact_margin(std::min(first.geometry->outer_radius(), second.geometry->outer_radius()));
  // A round shape's points would roll away with it, and cost less to find than to keep right.
  const bool round = kind(b) >= Kind::Rod || kind(a) == Kind::Rod;
  const bool surface = kind(a) == Kind::Surface;
  surface_count_ += surface;
  pairs.push_back({.a = a,
                   .b = b,
                   .row = surface ? Pair::Row::Surface : Pair::Row::Convex,
                   .margin = margin,
                   .reuse_distance = round ? 0 : margin});
  patches.push_back({.friction = std::sqrt(first.friction * second.friction),
                     .restitution = std::max(first.restitution, second.restitution),
                     .rolling_arm = std::max(first.rolling_resistance, second.rolling_resistance) *
                                    rolling_radius(*first.geometry, *second.geometry)});
  any_bouncy_ |= patches.back().restitution > 0;
}

void Pairs::remove(uint32_t index) {
  const Pair& pair = pairs[index];
  if (pair.row != Pair::Row::Extra) keys_.erase(pair.a, pair.b);
  surface_count_ -= pair.row == Pair::Row::Surface;
  close_gap(index);
}

ParkedPair Pairs::park(uint32_t index) {
  const ParkedPair parked{pairs[index], patches[index]};
  close_gap(index);
  return parked;
}

void Pairs::unpark(const ParkedPair& parked) {
  pairs.push_back(parked.pair);
  patches.push_back(parked.patch);
}

void Pairs::close_gap(uint32_t index) {
  pairs[index] = pairs.back();
  patches[index] = patches.back();
  pairs.pop_back();
  patches.pop_back();
}

}  // namespace rubble::dynamics
