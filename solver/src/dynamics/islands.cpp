#include "dynamics/islands.hpp"

#include <utility>

#include "dynamics/sweep.hpp"

namespace rubble::dynamics {
namespace {

/// A body is still once it has stayed within its margin of one pose for this long, in seconds.
/// Judging by place, not speed, ignores jitter.
constexpr float kStillTime = 0.4f;
/// But one that speeds up or slows down steadily for this long is on its way somewhere, as on a
/// slope that is only just too steep. Less than this many m/s² does not count.
constexpr float kSteadyTime = 0.25f, kLeastAcceleration = 0.003f;
/// How much rounding makes a body creep, for each metre from the origin.
constexpr float kRounding = 1e-6f;
constexpr float kLullTime = 0.049f;
/// A body is falling while it gains over this share of the speed that it would in free flight.
constexpr float kFalling = 0.5f;
/// A kinematic body keeps bodies awake through this many contacts.
constexpr int kLongestDrive = 32;
constexpr float kSearchInterval = 0.1f;
/// With nothing to rest on, a body keeps its momentum unless it has next to none; m/s.
constexpr float kMotionless = 1e-5f;
/// A pendulum lingers at the top of its swing, so a joined body must also be this slow; m/s. One
/// that hangs more than about a twentieth of a degree out of true never is, for long enough.
constexpr float kJoinedStillSpeed = 2e-3f;

}  // namespace

void Islands::disturb(uint32_t body, const Bodies& bodies) {
  if (body >= rests_.size()) rests_.resize(body + 1);
  rests_[body] = {.pose = {bodies.position[body], bodies.rotation[body]},
                  .velocity = bodies.velocity[body]};
}

bool Islands::is_still(uint32_t body) const {
  return rests_[body].still_time >= kStillTime && rests_[body].steady_time < kSteadyTime;
}
bool Islands::is_lulled(uint32_t body) const { return rests_[body].lulled_time >= kLullTime; }

int Islands::drive_of(uint32_t body, const Bodies& bodies) const {
  if (!bodies.is_awake(body)) return 0;
  return bodies.is_dynamic(body) ? rests_[body].drive : kLongestDrive;
}

void Islands::spread_drive(const Bodies& bodies, std::span<const Contact> contacts) {
  bool any = false;
  for (const uint32_t body : bodies.awake) {
    rests_[body].drive = std::max(rests_[body].drive - 1, 0);
    any |= !bodies.is_dynamic(body);
  }
  if (!any) return;
  for (const Contact& contact : contacts) {
    const int a = drive_of(contact.body_a, bodies), b = drive_of(contact.body_b, bodies);
    rests_[contact.body_a].drive = std::max(a, b - 1);
    rests_[contact.body_b].drive = std::max(b, a - 1);
  }
}

void Islands::watch_ties(const Bodies& bodies, const Ties& ties) {
  for (const Ties::Tie& tie : ties.all) {
    for (const uint32_t body : {tie.a, tie.b}) {
      if (body == kNone || !bodies.is_awake(body)) continue;
      if (tie.running || bodies.top_speed(body) > kJoinedStillSpeed) rests_[body].still_time = 0;
      if (tie.running) rests_[body].lull_speed = 0;
    }
  }
}

void Islands::observe(uint32_t body, const Bodies& bodies, float dt) {
  Rest& rest = rests_[body];
  const Transform pose{bodies.position[body], bodies.rotation[body]};
  const float radius = std::max(bodies.turning_radius[body], bodies.grain[body]);
  const float moved = length(pose.position - rest.pose.position) +
                      turn_distance(pose.rotation, rest.pose.rotation) * radius;
  rest.still_time += dt;
  const Vec3 far = abs(pose.position);
  if (moved > 2 * contact_margin(radius) + kRounding * std::max({far.x, far.y, far.z})) {
    rest.pose = pose;
    rest.still_time = 0;
  }
  const Vec3 pull = bodies.acceleration[body] * dt,
             gain = bodies.velocity[body] - std::exchange(rest.velocity, bodies.velocity[body]);
  const float least = kLeastAcceleration * dt;
  // Against all that it has gained so far, or a wobble that goes in circles would count.
  const bool steady = length_squared(gain) > least * least && dot(gain, rest.gain) > 0;
  rest.steady_time = steady ? rest.steady_time + dt : 0;
  rest.gain = steady ? rest.gain + gain : gain;
  const bool lulled = rest.lull_speed > 0 && bodies.top_speed(body) < rest.lull_speed &&
                      rest.drive == 0 && dot(gain, pull) <= kFalling * length_squared(pull);
  rest.lulled_time = lulled ? rest.lulled_time + dt : 0;
}

uint32_t Islands::root_of(uint32_t slot) {
  while (groups_[slot].parent != slot)
    slot = groups_[slot].parent = groups_[groups_[slot].parent].parent;
  return slot;
}

void Islands::unite(uint32_t a, uint32_t b) {
  a = root_of(a);
  b = root_of(b);
  Group &kept = groups_[std::min(a, b)], &joined = groups_[std::max(a, b)];
  joined.parent = kept.parent;
  kept.restless |= joined.restless;
  kept.supported |= joined.supported;
}

void Islands::group(const Bodies& bodies, std::span<const Contact> contacts, const Ties& ties,
                    bool natural) {
  const auto is_weightless = [&](uint32_t body) { return bodies.acceleration[body] == Vec3{}; };
  groups_.clear();
  for (const uint32_t body : bodies.awake) {
    const bool restless =
        !bodies.is_dynamic(body) || !(is_lulled(body) || (natural && is_still(body)));
    groups_.push_back({uint32_t(groups_.size()), restless, false, kNone});
  }
  for (const Contact& contact : contacts) {
    const uint32_t a = bodies.awake_slot[contact.body_a], b = bodies.awake_slot[contact.body_b];
    if (a == kNone || b == kNone) {
      if (a != b && !contact.ghost &&
          (contact.load > 0 || is_weightless(bodies.awake[std::min(a, b)])))
        groups_[root_of(std::min(a, b))].supported = true;
      continue;
    }
    if (is_lulled(contact.body_a) == is_lulled(contact.body_b)) unite(a, b);
  }
  const auto slot_of = [&](uint32_t body) {
    return body == kNone ? kNone : bodies.awake_slot[body];
  };
  for (const Ties::Tie& tie : ties.all) {
    const uint32_t a = slot_of(tie.a), b = slot_of(tie.b);
    if (a != kNone && b != kNone)
      unite(a, b);
    else if (a != b)
      groups_[root_of(std::min(a, b))].supported = true;
  }
  for (uint32_t slot = 0; slot < groups_.size(); ++slot) {
    Group& root = groups_[root_of(slot)];
    if (root.restless || root.supported) continue;
    const uint32_t body = bodies.awake[slot];
    root.restless =
        !is_weightless(body) || (!is_lulled(body) && bodies.top_speed(body) > kMotionless);
  }
}

void Islands::settle(Bodies& bodies, std::span<const Contact> contacts, const Ties& ties,
                     bool natural, const StepContext& context, std::vector<uint32_t>& slept) {
  spread_drive(bodies, contacts);
  watch_ties(bodies, ties);
  std::atomic<bool> any_still = false, any_lulled = false;
  sweep(natural ? context.executor : nullptr, bodies.awake.size(), kBodiesPerRun,
        [&](size_t begin, size_t end, int) {
          bool still = false, lulled = false;
          for (const uint32_t body : std::span(bodies.awake).subspan(begin, end - begin)) {
            if (!bodies.is_dynamic(body) ||
                (!natural && rests_[body].lull_speed == 0 && rests_[body].lulled_time == 0))
              continue;
            observe(body, bodies, context.dt);
            still |= natural && is_still(body);
            lulled |= is_lulled(body);
            if (!is_lulled(body)) rests_[body].lull_speed = 0;
          }
          if (still && !any_still) any_still = true;
          if (lulled && !any_lulled) any_lulled = true;
        });
  wait_ = std::max(wait_ - context.dt, 0.0f);
  if (!any_lulled && !(any_still && wait_ == 0)) return;
  wait_ = kSearchInterval;

  group(bodies, contacts, ties, natural);
  const size_t first = slept.size();
  for (uint32_t slot = 0; slot < groups_.size(); ++slot) {
    Group& root = groups_[root_of(slot)];
    if (root.restless) continue;
    if (root.island == kNone) root.island = new_island();
    const uint32_t body = bodies.awake[slot];
    Island& island = islands_[root.island];
    island.bodies.push_back(body);
    island.wake_speed = std::max(island.wake_speed, rests_[body].lull_speed);
    rests_[body].island = root.island;
    slept.push_back(body);
  }
  if (slept.size() == first) return;
  for (const uint32_t body : std::span(slept).subspan(first)) {
    bodies.set_awake(body, false);
    bodies.velocity[body] = bodies.angular_velocity[body] = {};
  }
  // Lulled bodies may have come to rest on sleepers, and must wake when those do.
  for (const Contact& contact : contacts)
    if (bodies.is_asleep(contact.body_a) && bodies.is_asleep(contact.body_b))
      merge(rests_[contact.body_a].island, rests_[contact.body_b].island);
}

uint32_t Islands::new_island() {
  if (free_.empty()) {
    islands_.emplace_back();
    return uint32_t(islands_.size() - 1);
  }
  const uint32_t index = free_.back();
  free_.pop_back();
  return index;
}

void Islands::release(uint32_t index) {
  // Only a small one keeps its memory, or in time every slot would hold as much as the largest.
  constexpr size_t kSmall = 8;
  Island& island = islands_[index];
  if (island.bodies.capacity() > kSmall || island.pairs.capacity() > kSmall) island = {};
  island.bodies.clear();
  island.pairs.clear();
  island.wake_speed = 0;
  free_.push_back(index);
}

void Islands::merge(uint32_t a, uint32_t b) {
  if (a == b) return;
  if (islands_[a].bodies.size() < islands_[b].bodies.size()) std::swap(a, b);
  Island &kept = islands_[a], &joined = islands_[b];
  for (const uint32_t body : joined.bodies) rests_[body].island = a;
  kept.bodies.insert(kept.bodies.end(), joined.bodies.begin(), joined.bodies.end());
  kept.pairs.insert(kept.pairs.end(), joined.pairs.begin(), joined.pairs.end());
  kept.wake_speed = std::max(kept.wake_speed, joined.wake_speed);
  release(b);
}

}  // namespace rubble::dynamics
