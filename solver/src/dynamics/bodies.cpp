#include "dynamics/bodies.hpp"

#include <algorithm>

#include "slots.hpp"

namespace rubble::dynamics {
namespace {

template <class... Arrays>
void reset_row(uint32_t row, Arrays&... arrays) {
  ((row == arrays.size() ? void(arrays.emplace_back()) : void(arrays[row] = {})), ...);
}

}  // namespace

uint32_t Bodies::add() {
  auto body = uint32_t(slot_count());
  if (free_.empty()) {
    generation.push_back(0);
  } else {
    body = free_.back();
    free_.pop_back();
  }
  reset_row(body, position, residue, rotation, velocity, angular_velocity, acceleration,
            angular_acceleration, motion, inverse_mass, inverse_inertia, local_center,
            turning_radius, grain, thinnest, compound, sole_collider, traits, awake_slot);
  motion[body] = Motion::Static;
  awake_slot[body] = sole_collider[body] = kNone;
  ++generation[body];
  return body;
}

void Bodies::remove(uint32_t body) {
  set_awake(body, false);
  motion[body] = Motion::Static;
  compound[body] = {};
  ++generation[body];
  free_.push_back(body);
}

void Bodies::prepare(std::span<const uint32_t> generations, std::span<const uint32_t> first) {
  for (size_t body = 0; body < generations.size(); ++body) add();
  for (uint32_t body = 0; body < generations.size(); ++body)
    generation[body] = generations[body] + generations[body] % 2;
  for (const uint32_t body : first) generation[body] -= 2;
  free_ = free_list(generations.size(), first);
}

void Bodies::set_awake(uint32_t body, bool is_awake) {
  if (is_awake == this->is_awake(body)) return;
  if (is_awake) {
    awake_slot[body] = uint32_t(awake.size());
    awake.push_back(body);
  } else {
    awake[awake_slot[body]] = awake.back();
    awake_slot[awake.back()] = awake_slot[body];
    awake.pop_back();
    awake_slot[body] = kNone;
  }
}

Range Colliders::allocate(uint32_t count) {
  const auto gap =
      std::find_if(free_.rbegin(), free_.rend(), [&](Range r) { return r.count >= count; });
  if (gap == free_.rend()) {
    const Range slots{uint32_t(info.size()), count};
    info.resize(slots.end());
    state.resize(slots.end());
    bounds.resize(slots.end());
    return slots;
  }
  gap->count -= count;
  const Range slots{gap->end(), count};
  std::fill_n(bounds.begin() + slots.first, count, Bounds{});
  if (gap->count == 0) free_.erase(std::next(gap).base());
  return slots;
}

void Colliders::recycle() {
  if (released_.empty()) return;
  released_.insert(released_.end(), free_.begin(), free_.end());
  std::sort(released_.begin(), released_.end(), [](Range a, Range b) { return a.first < b.first; });
  free_.clear();
  for (const Range slots : released_) {
    if (!free_.empty() && free_.back().end() == slots.first)
      free_.back().count += slots.count;
    else
      free_.push_back(slots);
  }
  released_.clear();
}

}  // namespace rubble::dynamics
