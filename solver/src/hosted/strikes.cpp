#include "hosted/strikes.hpp"

#include "breaking/impact.hpp"
#include "impacts/bulk.hpp"
#include "impacts/describe.hpp"

namespace rubble::hosted {
namespace {

using breaking::Impact;
using impacts::can_break;

/// After a harmless graze, the same two bodies may meet head on. It must be this much faster.
constexpr float kHarder = 1.5f;
/// In one passage, counting stretches with nothing in the way.
constexpr int kMostTouches = 1024;

Vec3 approach(uint32_t target, uint32_t striker, const dynamics::Bodies& bodies) {
  return bodies.velocity[striker] - bodies.velocity_at(target, bodies.position[striker]);
}

}  // namespace

breaking::Body Strikes::describe(uint32_t body) const {
  return impacts::describe(body, dynamics_, destructibles_);
}

std::optional<float> Strikes::find_blow(std::span<const uint32_t> bodies, float within) {
  Impact last;
  for (;;) {
    const breaking::Body target = describe(bodies[0]), striker = describe(bodies[1]);
    const breaking::Limits limits = target.cluster.find_limits(),
                           others = striker.can_break() ? striker.cluster.find_limits()
                                                        : breaking::Limits{};
    const float least =
        std::max(std::min(harmless_speed(limits), harmless_speed(others)), kHarder * last.speed);
    const std::optional<Impact> impact =
        find_impact(target, striker, last.time, within, least, finder_);
    if (!impact) return std::nullopt;
    last = *impact;
    if (!could_break(target, limits, striker, last) &&
        !could_break(striker, others, target, last.reversed()))
      continue;
    blow_.run(bodies, last.time, breaking::Load::Blow);
    if (blow_.did_damage()) return last.time;
    blow_.crack();
  }
}

void Strikes::coast(const Outcome& outcome, float time) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  for (const std::vector<uint32_t>& parts : outcome.parts)
    for (const uint32_t part : parts) {
      if (bodies.motion[part] == Motion::Static) continue;
      bodies.position[part] += bodies.velocity[part] * time;
      bodies.rotation[part] =
          normalized(rotation_by(bodies.angular_velocity[part] * time) * bodies.rotation[part]);
    }
}

void Strikes::hand_over(uint32_t target, Outcome& outcome, impacts::Echoes& echoes) {
  blow_.crack();
  blow_.hand_over();
  for (const size_t party : {0, 1})
    for (const uint32_t part : blow_.parts_of(party).subspan(1))
      outcome.parts[party].push_back(part);
  outcome.bent |= blow_.has_bent();
  if (blow_.has_tail()) echoes.add(target, blow_.take_tail());
}

void Strikes::shove(uint32_t piece, uint32_t striker, const Impact& impact) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  const std::array pair{piece, striker};
  std::array<Vec3, 2> spins;
  float mobility = 0;
  for (const size_t side : {0, 1}) {
    const Vec3 lever = cross(impact.point - bodies.position[pair[side]], impact.normal);
    spins[side] = bodies.world_inverse_inertia(pair[side]) * lever;
    mobility += bodies.inverse_mass[pair[side]] + dot(lever, spins[side]);
  }
  for (const size_t side : {0, 1}) {
    const float impulse = (side == 0 ? -impact.speed : impact.speed) / mobility;
    bodies.velocity[pair[side]] += impact.normal * (impulse * bodies.inverse_mass[pair[side]]);
    bodies.angular_velocity[pair[side]] += spins[side] * impulse;
  }
}

std::optional<std::pair<uint32_t, Impact>> Strikes::next_touch(const Outcome& outcome, float time) {
  std::optional<std::pair<uint32_t, Impact>> first;
  breaking::Body striker = describe(outcome.parts[1][0]);
  for (const uint32_t part : outcome.parts[0]) {
    const breaking::Body target = describe(part);
    striker.slack = target.can_break() ? passing_slack(target, striker) : 0;
    const float least = harmless_speed(target.cluster.network->limits);
    if (const auto impact = find_impact(target, striker, 0, time, least, finder_);
        impact && (!first || impact->time < time)) {
      first = {part, *impact};
      time = impact->time;
    }
  }
  return first;
}

void Strikes::follow_through(Outcome& outcome, impacts::Ghosts& ghosts, impacts::Echoes& echoes) {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const uint32_t target = outcome.parts[0][0], striker = outcome.parts[1][0];
  for (int touches = 0; touches < kMostTouches && ghosts.goes_on(*ghosts.passage(striker, target));
       ++touches) {
    const float stretch = (bodies.turning_radius[striker] + bodies.grain[striker]) /
                          length(approach(target, striker, bodies));
    const auto touch = next_touch(outcome, stretch);
    coast(outcome, touch ? touch->second.time : stretch);
    if (!touch) continue;
    const auto& [part, impact] = *touch;
    if (!can_break(part, destructibles_)) {
      shove(part, striker, impact);
      continue;
    }
    blow_.run(std::array{part, striker}, 0, breaking::Load::Passage);
    hand_over(part, outcome, echoes);
    // A graze that split nothing would be found again at once.
    if (blow_.parts().size() == 2) coast(outcome, blow_.duration() / 2);
  }
}

std::optional<Strikes::Outcome> Strikes::run(std::span<const uint32_t> given, float within) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  std::vector<uint32_t> parties(given.begin(), given.end());
  const auto rank = [&](uint32_t body) {
    return can_break(body, destructibles_) ? destructibles_.cluster_of(body)->volume : 0;
  };
  // The wave's target is the bigger of the two.
  const bool swapped = rank(parties[0]) < rank(parties[1]);
  if (swapped) std::swap(parties[0], parties[1]);
  const uint32_t target = parties[0], striker = parties[1];
  if (swapped || !bodies.is_dynamic(target)) parties.resize(2);
  if (!can_break(target, destructibles_)) return std::nullopt;
  const std::optional<float> time = find_blow(parties, within);
  if (!time) return std::nullopt;

  Outcome outcome{.parts = {{{target}, {striker}}}};
  coast(outcome, *time);
  const std::array frames{bodies.frame(target), bodies.frame(striker)};
  const Vec3 path = normalized(approach(target, striker, bodies));
  std::optional<impacts::Bulk> before;
  if (std::ranges::all_of(parties, [&](uint32_t body) { return bodies.is_dynamic(body); }))
    before = impacts::bulk_of(parties, bodies);
  impacts::Ghosts ghosts(dynamics_, destructibles_);
  impacts::Echoes echoes(dynamics_, destructibles_, ghosts);
  hand_over(target, outcome, echoes);

  const uint32_t owner = destructibles_.cluster_of(target)->destructible;
  const clusters::Cluster* striking = destructibles_.cluster_of(striker);
  const auto is_piercing = [&] {
    return dot(approach(target, striker, bodies), path) >
           piercing_speed(*destructibles_.all()[owner].network);
  };
  if (blow_.parts().size() > parties.size() && bodies.is_dynamic(striker) &&
      !(striking && striking->destructible == owner) && is_piercing()) {
    ghosts.let_pass(striker, target, path, 0);
    follow_through(outcome, ghosts, echoes);
    outcome.passes = is_piercing();
  }

  // The host has yet to play all that out.
  std::vector<uint32_t> all;
  for (const size_t party : {0, 1})
    for (const uint32_t part : outcome.parts[party]) {
      bodies.position[part] = frames[party] * bodies.local_center[part];
      bodies.rotation[part] = frames[party].rotation;
      all.push_back(part);
    }
  if (before) impacts::restore(*before, 0, all, bodies);

  // What is left of the waves frees parts of the target, which only their pieces tell of.
  std::vector<uint32_t> pieces;
  for (const uint32_t part : outcome.parts[0]) {
    const std::vector<uint32_t>& own = destructibles_.cluster_of(part)->pieces;
    pieces.insert(pieces.end(), own.begin(), own.end());
  }
  while (!echoes.is_idle()) echoes.run();
  outcome.parts[0].resize(1);
  for (const uint32_t piece : pieces)
    if (const auto [body, slot] = destructibles_.all()[owner].pieces[piece];
        slot == 0 && body != target)
      outcome.parts[0].push_back(body);
  if (swapped) std::swap(outcome.parts[0], outcome.parts[1]);
  return outcome;
}

}  // namespace rubble::hosted
