#include "direction/thresholds.hpp"

#include <algorithm>
#include <cmath>

#include "dynamics/patches.hpp"

namespace rubble::direction {
namespace {

/// Each round finds the pieces that the last one laid bare.
constexpr int kMostRounds = 16;
/// Points that land together are one hit if the cosine between their normals is over this.
constexpr float kFlat = 0.99f;
/// A slower fragment would not be let out of its hole anyway; m/s.
constexpr float kSlowestShove = 1;

}  // namespace

Thresholds::Bodies Thresholds::bodies_of(const Knock& knock) const {
  return {dynamics_.colliders.state[knock.colliders[0]].body,
          dynamics_.colliders.state[knock.colliders[1]].body};
}

float Thresholds::speed_of(const Knock& knock) const {
  const auto velocity = [&](int side) {
    const uint32_t body = bodies_of(knock)[side];
    const auto note = notes_.find(body);
    const Motion braking = note == notes_.end() ? Motion{} : note->second.braking;
    return dynamics_.bodies.velocity_at(body, knock.point_on(side)) + braking.linear +
           cross(braking.angular, knock.point_on(side) - dynamics_.bodies.position[body]);
  };
  return dot(velocity(0) - velocity(1), knock.normal);
}

float Thresholds::acceleration_of(const Knock& knock) const {
  const Bodies bodies = bodies_of(knock);
  return dot(dynamics_.bodies.acceleration[bodies[0]] - dynamics_.bodies.acceleration[bodies[1]],
             knock.normal);
}

Thresholds::Motion Thresholds::response(const Knock& knock, int side) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const uint32_t body = bodies_of(knock)[side];
  const Vec3 way = side == 0 ? -knock.normal : knock.normal;
  return {way * bodies.inverse_mass[body],
          bodies.world_inverse_inertia(body) *
              cross(knock.point_on(side) - bodies.position[body], way)};
}

float Thresholds::mobility(const Knock& knock) const {
  const auto velocity = [&](int side) {
    const Motion motion = response(knock, side);
    return motion.linear +
           cross(motion.angular,
                 knock.point_on(side) - dynamics_.bodies.position[bodies_of(knock)[side]]);
  };
  return std::abs(dot(velocity(1) - velocity(0), knock.normal));
}

void Thresholds::push(const Knock& knock, float impulse) {
  const Bodies bodies = bodies_of(knock);
  events_.add(bodies, knock.colliders,
              {{}, {}, knock.point, knock.normal, impulse, speed_of(knock)});
  for (const int side : {0, 1}) {
    if (!dynamics_.bodies.is_dynamic(bodies[side])) continue;
    dynamics_.rouse(bodies[side]);
    const Motion motion = response(knock, side);
    dynamics_.bodies.velocity[bodies[side]] += motion.linear * impulse;
    dynamics_.bodies.angular_velocity[bodies[side]] += motion.angular * impulse;
  }
}

Knock Thresholds::gather(std::span<const Knock> knocks, size_t first) {
  Knock mean = knocks[first];
  group_.clear();
  Vec3 offsets;
  for (size_t i = first; i < knocks.size() && knocks[i].time <= mean.time + dynamics::kTogether;
       ++i) {
    const Knock& knock = knocks[i];
    Knock turned = knock;
    if (bodies_of(knock)[0] != bodies_of(mean)[0]) {
      turned.colliders = {knock.colliders[1], knock.colliders[0]};
      turned.point = knock.point_on(0);
      turned.travel = -knock.travel;
      turned.normal = -knock.normal;
    }
    if (taken_[i] || bodies_of(turned) != bodies_of(mean) ||
        dot(turned.normal, mean.normal) < kFlat)
      continue;
    taken_[i] = true;
    group_.push_back(turned);
    offsets += turned.point - mean.point;
  }
  mean.point += offsets / float(group_.size());
  return mean;
}

bool Thresholds::advance(const Knock& knock, std::span<const Knock> all) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  const Bodies pair = bodies_of(knock);
  const int side = bodies.top_speed(pair[1]) > bodies.top_speed(pair[0]);
  const uint32_t mover = pair[side], other = pair[1 - side];
  if (knock.gap <= knock.margin || !bodies.is_dynamic(mover) ||
      std::find(advanced_.begin(), advanced_.end(), mover) != advanced_.end())
    return false;

  float time = knock.time;
  for (const Knock& earlier : all) {
    if (earlier.time >= time) break;
    const Bodies touched = bodies_of(earlier);
    if (touched[0] == mover || touched[1] == mover) time = earlier.time;
  }
  const float speed = speed_of(knock);
  const float gain =
      std::sqrt(std::max(speed * (speed + 2 * acceleration_of(knock) * time), 0.0f)) - speed;
  bodies.position[mover] += (bodies.velocity[mover] - bodies.velocity[other]) * time;
  bodies.velocity[mover] += knock.normal * (side == 0 ? gain : -gain);
  advanced_.push_back(mover);
  notes_[mover].moved = true;
  return true;
}

/// The bonds take their threshold from the hit before they give. Then each freed chunk takes what
/// it needs to get out of the way.
void Thresholds::free_chunks(const Knock& knock, float impulse) {
  const Bodies before = bodies_of(knock);
  push(knock, impulse);
  bool split = false;
  for (const int side : {0, 1}) {
    if (freeings_[side].bonds.empty()) continue;
    const auto parts =
        destructibles_.break_bonds(before[side], freeings_[side].bonds, BreakCause::Threshold);
    if (parts.size() == 1) continue;
    split = true;
    for (const uint32_t part : parts)
      if (dynamics_.bodies.is_dynamic(part)) ghosts_.let_out(part);
  }
  while (split && !group_.empty()) {
    const Bodies bodies = bodies_of(group_.front());
    Knock mean = group_.front();
    Vec3 offsets;
    for (const Knock& point : group_)
      if (bodies_of(point) == bodies) offsets += point.point - mean.point;
    const size_t count =
        std::erase_if(group_, [&](const Knock& point) { return bodies_of(point) == bodies; });
    mean.point += offsets / float(count);
    if (speed_of(mean) > 0 && mobility(mean) > 0) push(mean, speed_of(mean) / mobility(mean));
  }
}

bool Thresholds::shove_fragment(const Knock& knock) {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const Bodies pair = bodies_of(knock);
  const int side = bodies.inverse_mass[pair[1]] > bodies.inverse_mass[pair[0]];
  const uint32_t fragment = pair[side], striker = pair[1 - side];
  const clusters::Cluster *loose = destructibles_.cluster_of(fragment),
                          *striking = destructibles_.cluster_of(striker);
  if (!loose || !loose->loose || !bodies.is_dynamic(fragment) || !bodies.is_awake(striker) ||
      destructibles_.all()[loose->destructible].fabric->physical ||
      (striking && striking->destructible == loose->destructible) ||
      speed_of(knock) < kSlowestShove)
    return false;
  push(knock, speed_of(knock) / mobility(knock));
  ghosts_.let_out(fragment);
  return true;
}

bool Thresholds::strike(const Knock& knock, std::span<const Knock> all) {
  const Bodies bodies = bodies_of(knock);
  const float speed = speed_of(knock), give = mobility(knock);
  if (!finder_.is_hit(bodies, knock.gap, speed)) return false;
  const float arrival =
      std::sqrt(std::max(speed * speed + 2 * acceleration_of(knock) * knock.gap, 0.0f));
  const float impulse = give > 0 ? arrival / give : kUnlimited;

  for (const int side : {0, 1}) {
    freeings_[side].bonds.clear();
    freeings_[side].cost = 0;
    if (!has_thresholds(destructibles_, bodies[side])) continue;
    struck_.clear();
    for (const Knock& point : group_)
      struck_.push_back(dynamics_.colliders.info[point.colliders[side]].piece);
    chunks_.find(destructibles_.all()[destructibles_.cluster_of(bodies[side])->destructible],
                 struck_, impulse, freeings_[side]);
  }

  if (freeings_[0].bonds.empty() && freeings_[1].bonds.empty()) {
    if (shove_fragment(knock)) return true;
    for (const int side : {0, 1}) {
      if (!dynamics_.bodies.is_dynamic(bodies[side])) continue;
      const Motion motion = response(knock, side);
      Motion& braking = notes_[bodies[side]].braking;
      braking.linear += motion.linear * (speed / give);
      braking.angular += motion.angular * (speed / give);
    }
    return false;
  }
  if (advance(knock, all)) return true;
  const float cost = std::max(freeings_[0].cost, freeings_[1].cost);
  free_chunks(knock, give > 0 ? std::min(cost, speed / give) : cost);
  return true;
}

bool Thresholds::run_round() {
  const std::span<const Knock> knocks = finder_.find();
  notes_.clear();
  taken_.assign(knocks.size(), false);
  const auto has_moved = [&](uint32_t body) {
    const auto note = notes_.find(body);
    return note != notes_.end() && note->second.moved;
  };
  bool changed = false;
  for (size_t i = 0; i < knocks.size(); ++i) {
    const Bodies bodies = bodies_of(knocks[i]);
    if (taken_[i] || has_moved(bodies[0]) || has_moved(bodies[1])) continue;
    changed |= strike(gather(knocks, i), knocks);
  }
  return changed;
}

void Thresholds::run() {
  if (!destructibles_.any_have_thresholds()) return;
  advanced_.clear();
  ghosts_.update();
  for (int round = 0; round < kMostRounds && run_round(); ++round) {
    dynamics_.refresh_contacts();
    ghosts_.update();
  }
}

}  // namespace rubble::direction
