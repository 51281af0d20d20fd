#include "dynamics/dynamics.hpp"

#include <bit>

#include "simd.hpp"

namespace rubble::dynamics {
namespace {

/// Pairs that have drifted apart cost little, so each is looked at only this often.
constexpr uint32_t kSearchesPerPrune = 4;
/// Below this, handing work to another thread costs more than it saves.
constexpr size_t kManyContacts = 1024;

void forget_impulses(Patch& patch) {
  patch.impulse = {};
  patch.impulse_u = patch.impulse_v = patch.twist = patch.roll_u = patch.roll_v = 0;
  patch.step_impulse = 0;
}

}  // namespace

Dynamics::Dynamics(const WorldOptions& options)
    : context{options.executor.get(), resolve(options.simd),
              &collision::hull_kernels(resolve(options.simd))},
      gravity_(options.gravity),
      sleep_(options.sleep),
      broad_phase_(options.broad_phase, context.simd) {}

void Dynamics::attach(uint32_t collider, uint32_t body) {
  std::vector<uint32_t>& list = bodies.compound[body].colliders;
  colliders.info[collider].slot = uint32_t(list.size());
  list.push_back(collider);
  colliders.state[collider].body = body;
  colliders.state[collider].turning_radius = colliders.info[collider].geometry->turning_radius();
  colliders.state[collider].inner_radius = colliders.info[collider].geometry->inner_radius();
  if (colliders.info[collider].rolling_resistance > 0) solver_.expect_rolling();
  if (colliders.info[collider].restitution > 0) solver_.expect_bouncing();
}

void Dynamics::detach(uint32_t collider) {
  std::vector<uint32_t>& list = bodies.compound[colliders.state[collider].body].colliders;
  const uint32_t slot = colliders.info[collider].slot;
  list[slot] = list.back();
  colliders.info[list.back()].slot = slot;
  list.pop_back();
  colliders.state[collider].body = kNone;
  detached_.resize(colliders.state.size());
  detached_[collider] = true;
}

void Dynamics::set_mass(uint32_t body, Motion motion, const MassProperties& mass, double density) {
  const Vec3 center(mass.center);
  const Vec3 position =
      bodies.position[body] + bodies.rotation[body] * (center - bodies.local_center[body]);
  bodies.velocity[body] = bodies.velocity_at(body, position);
  bodies.position[body] = position;
  bodies.local_center[body] = center;
  bodies.motion[body] = motion;
  const double inverse_mass = motion == Motion::Dynamic ? 1 / (mass.volume * density) : 0;
  bodies.inverse_mass[body] = float(inverse_mass);
  bodies.inverse_inertia[body] = Mat3(inverse(mass.gyration) * inverse_mass);
}

void Dynamics::commit(uint32_t body) {
  const std::vector<uint32_t>& list = bodies.compound[body].colliders;
  float turning_radius = 0, thinnest = Bounds::kFar;
  double radii = 0;
  for (const uint32_t collider : list) {
    const Collider& info = colliders.info[collider];
    turning_radius = std::max(turning_radius, length(info.offset - bodies.local_center[body]) +
                                                  info.geometry->turning_radius());
    thinnest = std::min(thinnest, colliders.state[collider].inner_radius);
    radii += info.geometry->outer_radius();
  }
  bodies.residue[body] = {};
  bodies.turning_radius[body] = turning_radius;
  bodies.sole_collider[body] = list.size() == 1 ? list[0] : kNone;
  bodies.thinnest[body] = thinnest;
  bodies.grain[body] = float(radii / double(list.size()));

  if (bodies.motion[body] == Motion::Static)
    bodies.velocity[body] = bodies.angular_velocity[body] = {};
  const bool moves = bodies.velocity[body] != Vec3{} || bodies.angular_velocity[body] != Vec3{};
  bodies.set_awake(body, bodies.is_dynamic(body) || moves);
  bodies.acceleration[body] = bodies.is_dynamic(body) ? gravity_ : Vec3{};
  bodies.angular_acceleration[body] = {};
  if (bodies.traits[body].damping != Damping{}) solver_.expect_damping();
  broad_phase_.invalidate(body);
  islands_.disturb(body, bodies);
}

void Dynamics::provide_for_awake() {
  // As for the cells of a block, which touch on all sides. That is 22 MB at most.
  constexpr size_t kPairsEach = 16, kContactsEach = 6, kMostBodies = 4096;
  const size_t count = std::min(std::bit_ceil(bodies.awake.size()), kMostBodies);
  pairs.provide_for(kPairsEach * count);
  narrow_phase_.provide_for(kPairsEach * count);
  solver_.provide_for(kContactsEach * count);
}

void Dynamics::remove(uint32_t body) {
  wake(body);
  while (!bodies.compound[body].colliders.empty()) {
    const uint32_t collider = bodies.compound[body].colliders.back();
    wake_around(collider);
    detach(collider);
  }
  broad_phase_.remove(body);
  bodies.remove(body);
}

void Dynamics::uproot(uint32_t body) {
  wake(body);
  for (const Ties::Tie& tie : ties.all)
    if (tie.a == body || tie.b == body) rouse(tie.a == body ? tie.b : tie.a);
  detached_.resize(colliders.state.size());
  for (const uint32_t collider : bodies.compound[body].colliders) {
    if (!bodies.traits[body].sensor) wake_around(collider);
    detached_[collider] = true;
  }
}

void Dynamics::set_options(const WorldOptions& options) {
  const bool disturbing = options.gravity != gravity_ || (sleep_ && !options.sleep);
  context.executor = options.executor.get();
  gravity_ = options.gravity;
  sleep_ = options.sleep;
  for (uint32_t body = 0; disturbing && body < bodies.slot_count(); ++body) rouse(body);
}

void Dynamics::shift_origin(Vec3 origin) {
  for (uint32_t body = 0; body < bodies.slot_count(); ++body) {
    if (!bodies.exists(body)) continue;
    bodies.position[body] -= origin;
    broad_phase_.invalidate(body);
  }
  islands_.shift_origin(origin);
  update_bounds();
  find_pairs();
}

void Dynamics::wake(uint32_t body) {
  if (!bodies.is_asleep(body)) return;
  islands_.dissolve(body, [&](const Islands::Island& island) {
    for (const uint32_t sleeper : island.bodies) {
      bodies.set_awake(sleeper, true);
      broad_phase_.invalidate(sleeper);
      islands_.disturb(sleeper, bodies);
    }
    for (const ParkedPair& parked : island.pairs) pairs.unpark(parked);
  });
}

void Dynamics::rouse(uint32_t body) {
  if (body == kNone || !bodies.exists(body) || !bodies.is_dynamic(body)) return;
  roused_ |= bodies.is_asleep(body);
  wake(body);
  islands_.disturb(body, bodies);
}

void Dynamics::wake_tied() {
  for (size_t awake = 0; awake != bodies.awake.size() && islands_.any_asleep();) {
    awake = bodies.awake.size();
    for (const Ties::Tie& tie : ties.all) {
      if (tie.a == kNone || tie.b == kNone) continue;
      if (bodies.is_awake(tie.a) && bodies.is_asleep(tie.b)) rouse(tie.b);
      if (bodies.is_awake(tie.b) && bodies.is_asleep(tie.a)) rouse(tie.a);
    }
  }
}

void Dynamics::wake_around(uint32_t collider) {
  if (!islands_.any_asleep() || colliders.bounds[collider].empty()) return;
  nearby_.clear();
  broad_phase_.query(colliders.bounds[collider], nearby_);
  for (const uint32_t body : nearby_) wake(body);
}

void Dynamics::set_ghost(Contact& contact, bool ghost) {
  Pair& pair = pairs.pairs[contact.pair];
  if (pair.ghost && !ghost) {
    Patch& patch = pairs.patches[contact.pair];
    const float more = std::max(-pair.gap - patch.allowance, 0.0f);
    patch.allowance += more;
    for (float& separation : patch.separation) separation += more;
    forget_impulses(patch);
  }
  pair.ghost = contact.ghost = ghost;
}

void Dynamics::apply_gravity() {
  for (const uint32_t body : bodies.awake) {
    bodies.acceleration[body] = bodies.is_dynamic(body) ? gravity_ : Vec3{};
    bodies.angular_acceleration[body] = {};
  }
}

void Dynamics::prune_pairs() {
  const auto is_void = [&](const Pair& pair) {
    return (pair.a < detached_.size() && detached_[pair.a]) ||
           (pair.b < detached_.size() && detached_[pair.b]);
  };
  const auto is_idle = [&](const Pair& pair) {
    if (pair.point_count == 0 && !may_meet(pair.a, pair.b, colliders)) return true;
    return !can_collide(colliders.state[pair.a].body, colliders.state[pair.b].body, bodies);
  };
  ++searches_;
  const std::span<uint32_t> unwanted = sieve_.sift(
      context.executor, pairs.size(), kPairsPerRun, [&](size_t begin, size_t end, uint32_t* out) {
        // Runs take turns, unless a surface's rows, which go together, could be in several.
        const size_t turn = searches_ + (pairs.any_surface() ? 0 : begin / kPairsPerRun);
        const bool due = some_fell_asleep_ || turn % kSearchesPerPrune == 0;
        for (size_t i = begin; i < end && (due || !detached_.empty()); ++i) {
          const Pair& pair = pairs.pairs[i];
          if (is_void(pair) || (due && is_idle(pair))) *out++ = uint32_t(i);
        }
        return out;
      });
  for (size_t i = 0; i < unwanted.size(); ++i) {
    prefetch(&pairs.pairs[unwanted[std::min(i + 16, unwanted.size() - 1)]]);
    const Pair& pair = pairs.pairs[unwanted[i]];
    uint32_t sleeper = kNone;
    if (pair.point_count > 0 && !is_void(pair)) {
      const uint32_t a = colliders.state[pair.a].body, b = colliders.state[pair.b].body;
      sleeper = bodies.is_asleep(a) ? a : bodies.is_asleep(b) ? b : kNone;
    }
    if (sleeper != kNone)
      islands_.of(sleeper).pairs.push_back(pairs.park(unwanted[i]));
    else
      pairs.remove(unwanted[i]);
  }
  some_fell_asleep_ = false;
  if (!detached_.empty()) pairs.keys.catch_up();  // A void pair may be found again at once.
  colliders.recycle();
  detached_.clear();
}

void Dynamics::find_pairs() {
  pairs.keys.catch_up();
  prune_pairs();
  broad_phase_.find_pairs(bodies, colliders, pairs, context);
  pairs.rearrange(colliders, context.executor);
}

bool Dynamics::wake_touched() {
  const size_t awake = bodies.awake.size();
  if (!islands_.any_asleep()) return false;
  for (const Contact& contact : contacts) {
    if (bodies.is_awake(contact.body_a) == bodies.is_awake(contact.body_b)) continue;
    const bool a_wakes = bodies.is_awake(contact.body_a);
    const uint32_t waker = a_wakes ? contact.body_a : contact.body_b,
                   other = a_wakes ? contact.body_b : contact.body_a;
    if (bodies.is_asleep(other) && (islands_.is_driven(waker, bodies) ||
                                    bodies.top_speed(waker) >= islands_.of(other).wake_speed))
      wake(other);
  }
  return bodies.awake.size() > awake;
}

void Dynamics::run_narrow_phase(std::span<const uint8_t> changed) {
  const auto chores = [&] {
    pairs.keys.catch_up();
    broad_phase_.maintain();
  };
  narrow_phase_.run(colliders, changed, pairs, context, std::cref(chores), contacts);
  if (ties.excuses.empty()) return;
  std::erase_if(contacts, [&](const Contact& contact) {
    const Pair& pair = pairs.pairs[contact.pair];
    if (!ties.excuse(pair.a, pair.b, colliders)) return false;
    forget_impulses(pairs.patches[contact.pair]);
    return true;
  });
}

void Dynamics::find_contacts() {
  roused_ = false;
  run_narrow_phase({});
  if (wake_touched()) follow_changes();
}

void Dynamics::follow_changes() {
  broad_phase_.update_changed(bodies, colliders, context);
  find_pairs();
  run_narrow_phase(broad_phase_.changed());
}

void Dynamics::color_contacts() {
  if (roused_) refresh_contacts();
  Executor* executor = contacts.size() >= kManyContacts ? context.executor : nullptr;
  sweep(executor, 2, 1, [&](size_t job, size_t, int) {
    if (job == 0)
      graph_.build(bodies, contacts, ties);
    else
      solver_.brace(bodies, contacts, ties, context.dt);
  });
}

void Dynamics::refresh_contacts() {
  roused_ = false;
  follow_changes();
  if (wake_touched()) follow_changes();
}

void Dynamics::settle() {
  slept_.clear();
  islands_.settle(bodies, contacts, ties, sleep_, context, slept_);
  for (const uint32_t body : slept_) broad_phase_.invalidate(body);
  some_fell_asleep_ |= !slept_.empty();
}

}  // namespace rubble::dynamics
