#include "impacts/hits.hpp"

#include <algorithm>

#include "impacts/approach.hpp"
#include "impacts/describe.hpp"
#include "sorted.hpp"

namespace rubble::impacts {
namespace {

using dynamics::Contact;

/// A hit that comes after this share of a step may be found again in the next.
constexpr float kLate = 0.75f;
/// After a harmless graze, the same two bodies may meet head on. It must be this much faster.
constexpr float kHarder = 1.5f;
/// A body whirls if its surface leaves its tangent by this share of a piece's radius in a step.
constexpr float kWhirl = 0.1f;
/// A cluster of up to this many pieces is debris.
constexpr size_t kDebrisPieces = 8;

std::pair<uint32_t, uint32_t> parties_of(const Hit& hit) { return {hit.target, hit.striker}; }

}  // namespace

bool is_debris_hit(uint32_t a, uint32_t b, const clusters::Destructibles& destructibles) {
  const clusters::Cluster *first = destructibles.cluster_of(a),
                          *second = destructibles.cluster_of(b);
  return first && second && first->destructible == second->destructible &&
         std::min(first->pieces.size(), second->pieces.size()) <= kDebrisPieces;
}

void HitFinder::start_step() {
  std::erase_if(spent_, [&](const Hit& hit) { return hit.time < kLate * last_dt_; });
  for (Hit& hit : spent_) hit.time = 0;
  last_dt_ = dynamics_.context.dt;
}

bool HitFinder::can_break(uint32_t body) const { return impacts::can_break(body, destructibles_); }

/// Wear alone counts from the next step on, so that many harmless waves need only one search.
breaking::Limits HitFinder::limits_of(uint32_t body) {
  if (!can_break(body)) return {};
  limits_.resize(dynamics_.bodies.slot_count());
  KnownLimits& known = limits_[body];
  if (!rounds_.changed_since(known.round, body)) return known.limits;
  known.round = rounds_.now();
  const uint64_t revision = destructibles_.cluster_of(body)->revision;
  if (std::exchange(known.revision, revision) != revision)
    known.limits = describe(body, dynamics_, destructibles_).cluster.find_limits();
  return known.limits;
}

bool HitFinder::whirls(uint32_t body) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const float turn_squared = length_squared(bodies.angular_velocity[body] * dynamics_.context.dt);
  return turn_squared / 2 * bodies.turning_radius[body] > kWhirl * bodies.grain[body];
}

bool HitFinder::is_threat(float speed, uint32_t body) {
  if (!can_break(body)) return false;
  const clusters::Destructible& owner =
      destructibles_.all()[destructibles_.cluster_of(body)->destructible];
  // First what takes no look at the cluster's bonds.
  const float soundness = owner.damage.empty() ? 1 : breaking::kLeastSoundness;
  return speed > soundness * harmless_speed(owner.network->limits) &&
         speed > harmless_speed(limits_of(body));
}

bool HitFinder::passes_gate(const Contact& contact) {
  const uint32_t a = contact.body_a, b = contact.body_b;
  const float speed = closing_of(contact, dynamics_).most();
  const bool threatens_a = is_threat(speed, a), threatens_b = is_threat(speed, b);
  if (!threatens_a && !threatens_b) return false;

  const breaking::Body first = describe(a, dynamics_, destructibles_),
                       second = describe(b, dynamics_, destructibles_);
  bool passes = false;
  for_each_point(contact, dynamics_, [&](const breaking::Impact& impact, float) {
    passes = passes || (threatens_a && could_break(first, limits_of(a), second, impact)) ||
             (threatens_b && could_break(second, limits_of(b), first, impact.reversed()));
  });
  return passes;
}

void HitFinder::consider(const Contact& contact, bool with_debris) {
  uint32_t target = contact.body_a, striker = contact.body_b;
  if (!rounds_.changed_since(last_round_, target) && !rounds_.changed_since(last_round_, striker))
    return;
  if (!can_break(target) && !can_break(striker)) return;

  if (contact.ghost) {
    // Nothing else would stop a passing striker, so it needs no gate.
    if (ghosts_.passage(target, striker)) std::swap(target, striker);
    if (ghosts_.passage(striker, target) && can_break(target))
      hits_.push_back({0, target, striker});
    return;
  }
  if (!with_debris && is_debris_hit(target, striker, destructibles_)) return;
  const auto rank = [&](uint32_t body) {
    return std::pair(can_break(body) ? destructibles_.cluster_of(body)->volume : 0, body);
  };
  if (rank(target) < rank(striker)) std::swap(target, striker);
  const Hit hit{0, target, striker};
  if (!hits_.empty() && hits_.back() == hit) return;
  if (whirls(target) || whirls(striker) || passes_gate(contact)) hits_.push_back(hit);
}

std::span<Hit> HitFinder::find(bool with_debris) {
  hits_.clear();
  for (const Contact& contact : dynamics_.contacts) consider(contact, with_debris);
  last_round_ = rounds_.now();
  sort_and_unique(hits_);

  std::ranges::sort(spent_, {}, parties_of);
  size_t kept = 0;
  for (Hit& hit : hits_) {
    for (const Hit& spent : equal_span(spent_, parties_of(hit), parties_of))
      hit.speed = std::max(hit.speed, spent.speed);
    if (find_time(hit))
      hits_[kept++] = hit;
    else if (hit.speed == 0 && (whirls(hit.target) || whirls(hit.striker)))
      misses_.push_back(hit);
  }
  hits_.resize(kept);
  std::sort(hits_.begin(), hits_.end());
  return hits_;
}

bool HitFinder::find_time(Hit& hit) {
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

/// The rigid solver moves each contact point in a straight line. It would brake a whirling body on
/// what its arc clears, and leave nothing for the blow that follows.
void HitFinder::excuse_near_misses() {
  std::erase_if(misses_, [&](const Hit& miss) {
    return rounds_.changed_in_step(miss.target) || rounds_.changed_in_step(miss.striker) ||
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

}  // namespace rubble::impacts
