#include "impacts/impacts.hpp"

#include <algorithm>

#include "impacts/approach.hpp"
#include "impacts/bulk.hpp"
#include "impacts/describe.hpp"
#include "impacts/loose_pieces.hpp"

namespace rubble::impacts {
namespace {

using dynamics::Contact;

constexpr int kMostRounds = 8;
/// Among other bodies, a blow's parts are moved by at most this share of a piece's radius.
constexpr float kNudge = 0.1f;

}  // namespace

bool Impacts::is_in_the_open(const Hit& hit) const {
  const auto is_party = [&](uint32_t body) { return body == hit.target || body == hit.striker; };
  return std::ranges::none_of(dynamics_.contacts, [&](const Contact& contact) {
    return !contact.ghost && is_party(contact.body_a) != is_party(contact.body_b);
  });
}

/// The target, the striker, and whatever immovable thing the target leans on.
void Impacts::list_bodies(const Hit& hit) {
  struck_ = {hit.target, hit.striker};
  if (!dynamics_.bodies.is_dynamic(hit.target)) return;
  for (const Contact& contact : dynamics_.contacts) {
    if (contact.ghost || (contact.body_a != hit.target && contact.body_b != hit.target)) continue;
    const uint32_t other = contact.body_a == hit.target ? contact.body_b : contact.body_a;
    // The rim would wedge what is shoved out.
    if (ghosts_.passage(hit.striker, other) || is_debris_hit(hit.target, other, destructibles_))
      continue;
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
  if (!bodies.is_dynamic(mover) || rounds_.changed_in_step(mover)) return {};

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
    hits_.spend(hit);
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
  for (; waves < kMostRounds && can_break(hit.target, destructibles_) &&
         !dynamics_.bodies.is_dynamic(hit.target);
       ++waves) {
    const Ghosts::Passage* passage = ghosts_.passage(hit.striker, hit.target);
    hit.speed = 0;
    if (!passage || !ghosts_.goes_on(*passage) || !hits_.find_time(hit)) break;
    strike(hit);
  }
  return waves;
}

void Impacts::note_parts(bool was_passing) {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  for (size_t party = 0; party < struck_.size(); ++party) {
    const auto parts = blow_.parts_of(party);
    for (const uint32_t part : parts) {
      if (parts.size() > 1 || bodies.is_dynamic(part) || party == 0) rounds_.mark(part);
      if ((parts.size() > 1 || (was_passing && party == 0)) && bodies.is_dynamic(part))
        ghosts_.let_out(part);
      if (parts.size() > 1 && party == 0 && blow_.has_bent() && bodies.is_dynamic(part))
        ghosts_.let_fold(part);
    }
  }
}

/// A press's wave ends at its first cracks, so one in a step would fall behind the ram.
uint32_t Impacts::run_presses() {
  uint32_t waves = 0;
  bool yielding = true;
  for (int round = 0; round < kMostRounds && yielding; ++round) {
    rounds_.next();
    yielding = false;
    bool changed = false;
    for (const Press& press : presses_.find(dynamics_, destructibles_)) {
      list_bodies({0, press.target, press.striker});
      if (std::ranges::any_of(struck_, [&](uint32_t body) { return rounds_.changed_now(body); }))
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

void Impacts::refresh() {
  dynamics_.refresh_contacts();
  ghosts_.update();
}

uint32_t Impacts::run() {
  if (destructibles_.last_serial() == 0) return 0;
  hits_.start_step();
  ghosts_.start_step();
  ghosts_.update();
  // A tail takes a whole step's share.
  work_ = echoes_.is_idle() ? 0 : breaking::Wave::kStepWork;
  if (echoes_.run()) refresh();

  uint32_t waves = 0;
  rounds_.start_step();
  for (int round = 0; round < kMostRounds; ++round) {
    rounds_.next();
    bool changed = false;
    for (Hit& hit : hits_.find(can_afford_debris())) {
      if (rounds_.changed_now(hit.target) || rounds_.changed_now(hit.striker)) continue;
      if (!can_afford_debris() && is_debris_hit(hit.target, hit.striker, destructibles_)) continue;
      bool struck = false;
      do {
        struck = strike(hit);
        ++waves;
      } while (!struck && hits_.find_time(hit));
      if (struck) waves += follow_through(hit);
      changed |= struck;
    }
    if (!changed) break;
    refresh();
  }
  waves += run_presses();
  if (ghosts_.is_anyone_passing() &&
      shove_loose_pieces(dynamics_, destructibles_, ghosts_, events_))
    ghosts_.update();
  hits_.excuse_near_misses();
  return waves;
}

}  // namespace rubble::impacts
