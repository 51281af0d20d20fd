#include "impacts/impacts.hpp"

#include <algorithm>

#include "breaking/impact.hpp"
#include "impacts/bulk.hpp"
#include "impacts/describe.hpp"
#include "sorted.hpp"

namespace rubble::impacts {
namespace {

using dynamics::Contact;

/// A body takes one blow in a round, after which its contacts are found again.
constexpr int kMostRounds = 8;
/// The solver brakes for a contact up to a substep early, so impacts look this many steps ahead.
constexpr float kHorizon = 1.5f;
/// A hit that comes after this share of a step may be found again in the next.
constexpr float kLate = 0.75f;
/// After a harmless graze, the same two bodies may meet head on. It must be this much faster.
constexpr float kHarder = 1.5f;
/// A body whirls if its surface leaves its tangent by this share of a piece's radius in a step.
constexpr float kWhirl = 0.1f;
/// Among other bodies, a blow's parts are moved by at most this share of a piece's radius.
constexpr float kNudge = 0.1f;
/// A cluster of up to this many pieces is debris.
constexpr size_t kDebrisPieces = 8;

/// How fast a contact closes, give or take the turning of one collider.
struct Closing {
  float speed, turning;
};

Closing closing_of(const Contact& contact, const dynamics::Dynamics& dynamics) {
  const dynamics::Bodies& bodies = dynamics.bodies;
  const dynamics::Pair& pair = dynamics.pairs.pairs[contact.pair];
  const dynamics::ColliderState &a = dynamics.colliders.state[pair.a],
                                &b = dynamics.colliders.state[pair.b];
  return {dot(bodies.velocity_at(contact.body_a, b.position) - bodies.velocity[contact.body_b] -
                  cross(b.angular_velocity, b.position - bodies.position[contact.body_b]),
              a.rotation * pair.normal),
          length(b.angular_velocity - a.angular_velocity) * b.turning_radius};
}

/// Calls visit(impact) for each point of a contact. Normals point from body a into body b.
template <class Visit>
void for_each_point(const Contact& contact, const dynamics::Dynamics& dynamics, Visit visit) {
  const dynamics::Pair& pair = dynamics.pairs.pairs[contact.pair];
  const dynamics::ColliderState& a = dynamics.colliders.state[pair.a];
  const collision::Manifold manifold = collide_pair(pair, dynamics.colliders, dynamics.context);
  const Vec3 normal = a.rotation * manifold.normal;
  const std::array pieces{dynamics.colliders.info[pair.a].piece,
                          dynamics.colliders.info[pair.b].piece};
  for (const collision::ContactPoint& touch : manifold.touching()) {
    const Vec3 point = a.position + a.rotation * touch.position;
    const float speed = dot(dynamics.bodies.velocity_at(contact.body_a, point) -
                                dynamics.bodies.velocity_at(contact.body_b, point),
                            normal);
    if (speed > 0)
      visit(breaking::Impact{0, point, normal, speed, pieces}, touch.separation / speed);
  }
}

}  // namespace

bool Impacts::can_break(uint32_t body) const { return impacts::can_break(body, destructibles_); }

breaking::Limits Impacts::limits_of(uint32_t body) {
  if (!can_break(body)) return {};
  limits_.resize(dynamics_.bodies.slot_count());
  auto& [round, limits] = limits_[body];
  if (round < first_round_ || round <= changed_in(body)) {
    round = round_;
    limits = describe(body, dynamics_, destructibles_).cluster.find_limits();
  }
  return limits;
}

bool Impacts::whirls(uint32_t body) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const float turn_squared = length_squared(bodies.angular_velocity[body] * dynamics_.context.dt);
  return turn_squared / 2 * bodies.turning_radius[body] > kWhirl * bodies.grain[body];
}

bool Impacts::is_debris_hit(uint32_t a, uint32_t b) const {
  const clusters::Cluster *first = destructibles_.cluster_of(a),
                          *second = destructibles_.cluster_of(b);
  return first && second && first->destructible == second->destructible &&
         std::min(first->pieces.size(), second->pieces.size()) <= kDebrisPieces;
}

bool Impacts::is_too_dear(uint32_t a, uint32_t b) const {
  return work_ >= breaking::Wave::kStepWork && is_debris_hit(a, b);
}

bool Impacts::is_in_the_open(const Hit& hit) const {
  const auto is_party = [&](uint32_t body) { return body == hit.target || body == hit.striker; };
  return std::ranges::none_of(dynamics_.contacts, [&](const Contact& contact) {
    return !contact.ghost && is_party(contact.body_a) != is_party(contact.body_b);
  });
}

bool Impacts::passes_gate(const Contact& contact, uint32_t target, uint32_t striker) {
  if (!can_break(target)) return false;
  const clusters::Destructible& owner =
      destructibles_.all()[destructibles_.cluster_of(target)->destructible];
  const Closing closing = closing_of(contact, dynamics_);
  const float speed = closing.speed + closing.turning;
  // First what takes no look at the cluster's bonds.
  const float soundness = owner.damage.empty() ? 1 : breaking::kLeastSoundness;
  if (!(speed > soundness * harmless_speed(owner.network->limits))) return false;
  const breaking::Limits limits = limits_of(target);
  if (!(speed > harmless_speed(limits))) return false;

  const breaking::Body struck = describe(target, dynamics_, destructibles_),
                       striking = describe(striker, dynamics_, destructibles_);
  bool passes = false;
  for_each_point(contact, dynamics_, [&](const breaking::Impact& impact, float) {
    passes = passes || could_break(struck, limits, striking,
                                   target == contact.body_a ? impact : impact.reversed());
  });
  return passes;
}

void Impacts::consider(const Contact& contact) {
  uint32_t target = contact.body_a, striker = contact.body_b;
  if (!can_break(target) && !can_break(striker)) return;
  if (round_ > first_round_ && std::max(changed_in(target), changed_in(striker)) + 1 != round_)
    return;

  if (contact.ghost) {
    // Nothing else would stop a passing striker, so it needs no gate.
    if (ghosts_.passage(target, striker)) std::swap(target, striker);
    if (ghosts_.passage(striker, target) && can_break(target))
      hits_.push_back({0, target, striker});
    return;
  }
  if (is_too_dear(target, striker)) return;
  const auto rank = [&](uint32_t body) {
    return std::pair(can_break(body) ? destructibles_.cluster_of(body)->volume : 0, body);
  };
  if (rank(target) < rank(striker)) std::swap(target, striker);
  const Hit hit{0, target, striker};
  if (!hits_.empty() && hits_.back() == hit) return;
  if (whirls(target) || whirls(striker) || passes_gate(contact, target, striker) ||
      passes_gate(contact, striker, target))
    hits_.push_back(hit);
}

void Impacts::find_hits() {
  hits_.clear();
  for (const Contact& contact : dynamics_.contacts) consider(contact);
  sort_and_unique(hits_);

  size_t kept = 0;
  for (Hit& hit : hits_) {
    for (const Hit& spent : spent_)
      if (spent.target == hit.target && spent.striker == hit.striker)
        hit.speed = std::max(hit.speed, spent.speed);
    if (find_time(hit))
      hits_[kept++] = hit;
    else if (hit.speed == 0 && (whirls(hit.target) || whirls(hit.striker)))
      misses_.push_back(hit);
  }
  hits_.resize(kept);
  std::sort(hits_.begin(), hits_.end());
}

bool Impacts::find_time(Hit& hit) {
  const breaking::Body target = describe(hit.target, dynamics_, destructibles_);
  breaking::Body striker = describe(hit.striker, dynamics_, destructibles_);
  const breaking::Limits limits = limits_of(hit.target), striker_limits = limits_of(hit.striker);
  const Ghosts::Passage* passage = ghosts_.passage(hit.striker, hit.target);
  float least_speed = std::min(harmless_speed(limits), harmless_speed(striker_limits));
  if (passage) striker.slack = passing_slack(target, striker);
  // Only a wave can stop a passing striker, even at what it cannot break.
  if (passage) least_speed = std::min(least_speed, harmless_speed(target.cluster.network->limits));
  const float dt = dynamics_.context.dt;
  // The contacts of a whirling body say little about its touch, so it meets the gate only here.
  const bool gated = !passage && (whirls(hit.target) || whirls(hit.striker));
  while (const auto impact = find_impact(target, striker, passage ? passage->time : hit.time,
                                         passage ? dt : kHorizon * dt,
                                         std::max(least_speed, kHarder * hit.speed), finder_)) {
    hit.time = impact->time;
    hit.speed = impact->speed;
    if (!gated || could_break(target, limits, striker, *impact) ||
        could_break(striker, striker_limits, target, impact->reversed()))
      return true;
  }
  return false;
}

/// The target, the striker, and whatever immovable thing the target leans on.
void Impacts::list_bodies(const Hit& hit) {
  struck_ = {hit.target, hit.striker};
  if (!dynamics_.bodies.is_dynamic(hit.target)) return;
  for (const Contact& contact : dynamics_.contacts) {
    if (contact.ghost || (contact.body_a != hit.target && contact.body_b != hit.target)) continue;
    const uint32_t other = contact.body_a == hit.target ? contact.body_b : contact.body_a;
    // The rim would wedge what is shoved out.
    if (ghosts_.passage(hit.striker, other) || is_debris_hit(hit.target, other)) continue;
    if (!dynamics_.bodies.is_dynamic(other) && std::ranges::find(struck_, other) == struck_.end())
      struck_.push_back(other);
  }
}

/// Fragments fly from the start of the step, so they must start where the blow fell, not short of
/// it in the air. The faster body goes ahead to the touch, or as far as its other contacts allow.
Impacts::Advance Impacts::plan_advance(const Hit& hit) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  uint32_t mover = hit.striker, other = hit.target;
  if (bodies.top_speed(other) > bodies.top_speed(mover)) std::swap(mover, other);
  if (!bodies.is_dynamic(mover) || changed_in(mover) >= first_round_) return {};

  float time = hit.time;
  for (const Contact& contact : dynamics_.contacts) {
    const uint32_t a = contact.body_a, b = contact.body_b;
    if (contact.ghost || (a != mover && b != mover) || a == other || b == other) continue;
    const dynamics::Pair& pair = dynamics_.pairs.pairs[contact.pair];
    const float speed = closing_of(contact, dynamics_).speed,
                room = std::max(pair.gap, 0.0f) + pair.margin;
    if (speed * time > room) time = room / speed;
  }
  return {mover == hit.target ? 0u : 1u, bodies.position[mover],
          (bodies.velocity[mover] - bodies.velocity[other]) * time,
          rotation_by(bodies.angular_velocity[mover] * time)};
}

bool Impacts::strike(const Hit& hit) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  const auto approach = [&] {
    return bodies.velocity[hit.striker] -
           bodies.velocity_at(hit.target, bodies.position[hit.striker]);
  };
  const bool was_passing = ghosts_.passage(hit.striker, hit.target);
  const Vec3 path = normalized(approach()), old_velocity = bodies.velocity[hit.striker];

  list_bodies(hit);
  blow_.run(struck_, hit.time, was_passing ? breaking::Load::Passage : breaking::Load::Blow);
  const Advance advance = was_passing ? Advance{} : plan_advance(hit);
  work_ += blow_.work();
  std::optional<Bulk> before;
  if (std::ranges::all_of(struck_, [&](uint32_t body) { return bodies.is_dynamic(body); }))
    before = bulk_of(struck_, bodies);
  const bool split = blow_.crack();
  if (!blow_.did_damage() && !was_passing) {
    spent_.push_back(hit);
    return false;
  }
  blow_.hand_over();

  const uint32_t owner = destructibles_.cluster_of(hit.target)->destructible;
  const clusters::Cluster* striking = destructibles_.cluster_of(hit.striker);
  const bool passes = (split || was_passing) && bodies.is_dynamic(hit.striker) &&
                      !(striking && striking->destructible == owner) &&
                      dot(approach(), path) > piercing_speed(*destructibles_.all()[owner].network);
  if (passes) {
    // A graze that changed nothing would be found again at the same time.
    ghosts_.let_pass(hit.striker, hit.target, path, hit.time + (split ? 0 : blow_.duration() / 2));
  }
  if (passes || was_passing) {
    // So that its new velocity brings it to the impact at the right time.
    for (const uint32_t part : blow_.parts_of(1))
      bodies.position[part] += (old_velocity - bodies.velocity[hit.striker]) * hit.time;
  } else {
    for (const uint32_t part : blow_.parts_of(advance.party)) {
      if (!bodies.is_dynamic(part)) continue;
      const Vec3 arm = bodies.position[part] - advance.pivot;
      bodies.position[part] += advance.shift + (advance.turn * arm - arm);
      bodies.rotation[part] = normalized(advance.turn * bodies.rotation[part]);
      bodies.angular_velocity[part] = advance.turn * bodies.angular_velocity[part];
    }
  }
  // The wave kept the momentum of the poses at the touch, and these are not quite the same.
  if (before) {
    const float room = is_in_the_open(hit) ? Bounds::kFar : kNudge * bodies.grain[hit.target];
    restore(*before, room, blow_.parts(), bodies);
  }
  note_parts(was_passing);
  if (blow_.has_tail()) echoes_.add(hit.target, blow_.take_tail());
  return true;
}

uint32_t Impacts::follow_through(Hit hit) {
  uint32_t waves = 0;
  for (; waves < kMostRounds && can_break(hit.target) && !dynamics_.bodies.is_dynamic(hit.target);
       ++waves) {
    const Ghosts::Passage* passage = ghosts_.passage(hit.striker, hit.target);
    hit.speed = 0;
    if (!passage || !ghosts_.goes_on(*passage) || !find_time(hit)) break;
    strike(hit);
  }
  return waves;
}

void Impacts::note_parts(bool was_passing) {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  changed_.resize(bodies.slot_count());
  for (size_t party = 0; party < struck_.size(); ++party) {
    const auto parts = blow_.parts_of(party);
    for (const uint32_t part : parts) {
      if (parts.size() > 1 || bodies.is_dynamic(part) || party == 0) changed_[part] = round_;
      if ((parts.size() > 1 || (was_passing && party == 0)) && bodies.is_dynamic(part))
        ghosts_.let_out(part);
      if (parts.size() > 1 && party == 0 && blow_.has_bent() && bodies.is_dynamic(part))
        ghosts_.let_fold(part);
    }
  }
}

/// A loose piece has no bonds for a wave to run through, so a passing striker simply shoves it.
bool Impacts::knock_loose_pieces() {
  dynamics::Bodies& bodies = dynamics_.bodies;
  bool any = false;
  for (const Contact& contact : dynamics_.contacts) {
    const uint32_t a = contact.body_a, b = contact.body_b;
    if (!contact.ghost || !(ghosts_.passage(a, b) || ghosts_.passage(b, a))) continue;
    const uint32_t piece = ghosts_.passage(a, b) ? b : a;
    if (can_break(piece)) continue;

    breaking::Impact first{.time = dynamics_.context.dt};
    for_each_point(contact, dynamics_, [&](const breaking::Impact& impact, float time) {
      if (time < first.time) first = {time, impact.point, impact.normal, impact.speed};
    });
    if (first.speed == 0) continue;
    // On the line from a sphere's centre, the lever is the same before the touch as at it.
    const Vec3 lever_a = cross(first.point - bodies.position[a], first.normal),
               lever_b = cross(first.point - bodies.position[b], first.normal);
    const Vec3 spin_a = bodies.world_inverse_inertia(a) * lever_a,
               spin_b = bodies.world_inverse_inertia(b) * lever_b;
    const float impulse = first.speed / (bodies.inverse_mass[a] + bodies.inverse_mass[b] +
                                         dot(lever_a, spin_a) + dot(lever_b, spin_b));
    dynamics_.rouse(piece);
    bodies.velocity[a] -= first.normal * (impulse * bodies.inverse_mass[a]);
    bodies.velocity[b] += first.normal * (impulse * bodies.inverse_mass[b]);
    bodies.angular_velocity[a] -= spin_a * impulse;
    bodies.angular_velocity[b] += spin_b * impulse;
    const dynamics::Pair& pair = dynamics_.pairs.pairs[contact.pair];
    events_.add({a, b}, {pair.a, pair.b},
                {{}, {}, first.point, first.normal, impulse, first.speed});
    ghosts_.let_out(piece);
    any = true;
  }
  return any;
}

/// A press's wave ends at its first cracks, so one in a step would fall behind the ram.
uint32_t Impacts::run_presses() {
  uint32_t waves = 0;
  bool yielding = true;
  for (int round = 0; round < kMostRounds && yielding; ++round) {
    ++round_;
    yielding = false;
    bool changed = false;
    for (const Press& press : presses_.find(dynamics_, destructibles_)) {
      list_bodies({0, press.target, press.striker});
      if (std::ranges::any_of(struck_, [&](uint32_t body) { return changed_in(body) == round_; }))
        continue;
      blow_.press(struck_, press.speed);
      ++waves;
      yielding |= blow_.did_damage();
      if (!blow_.crack()) continue;
      blow_.hand_over();
      note_parts(false);
      changed = true;
    }
    if (changed) refresh();
  }
  return waves;
}

/// The rigid solver moves each contact point in a straight line. It would brake a whirling body on
/// what its arc clears, and leave nothing for the blow that follows.
void Impacts::excuse_near_misses() {
  std::erase_if(misses_, [&](const Hit& miss) {
    return std::max(changed_in(miss.target), changed_in(miss.striker)) >= first_round_ ||
           find_impact(describe(miss.target, dynamics_, destructibles_),
                       describe(miss.striker, dynamics_, destructibles_), 0, dynamics_.context.dt,
                       0, finder_);
  });
  if (misses_.empty()) return;
  std::sort(misses_.begin(), misses_.end());
  const auto missed = [&](uint32_t target, uint32_t striker) {
    return std::binary_search(misses_.begin(), misses_.end(), Hit{0, target, striker});
  };
  for (Contact& contact : dynamics_.contacts) {
    const dynamics::Pair& pair = dynamics_.pairs.pairs[contact.pair];
    if (pair.gap > pair.margin &&
        (missed(contact.body_a, contact.body_b) || missed(contact.body_b, contact.body_a)))
      contact.ghost = true;
  }
  misses_.clear();
}

void Impacts::refresh() {
  dynamics_.refresh_contacts();
  ghosts_.update();
}

uint32_t Impacts::run() {
  if (destructibles_.last_serial() == 0) return 0;
  std::erase_if(spent_, [&](const Hit& hit) { return hit.time < kLate * last_dt_; });
  for (Hit& hit : spent_) hit.time = 0;
  last_dt_ = dynamics_.context.dt;
  ghosts_.start_step();
  ghosts_.update();
  // A tail takes a whole step's share.
  work_ = echoes_.is_idle() ? 0 : breaking::Wave::kStepWork;
  if (echoes_.run()) refresh();

  uint32_t waves = 0;
  first_round_ = round_ + 1;
  for (int round = 0; round < kMostRounds; ++round) {
    ++round_;
    find_hits();
    bool changed = false;
    for (Hit& hit : hits_) {
      if (changed_in(hit.target) == round_ || changed_in(hit.striker) == round_) continue;
      if (is_too_dear(hit.target, hit.striker)) continue;
      bool struck = false;
      do {
        struck = strike(hit);
        ++waves;
      } while (!struck && find_time(hit));
      if (struck) waves += follow_through(hit);
      changed |= struck;
    }
    if (!changed) break;
    refresh();
  }
  waves += run_presses();
  if (ghosts_.is_anyone_passing() && knock_loose_pieces()) ghosts_.update();
  excuse_near_misses();
  return waves;
}

}  // namespace rubble::impacts
