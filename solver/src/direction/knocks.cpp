#include "direction/knocks.hpp"

#include <algorithm>

#include "impacts/approach.hpp"
#include "sorted.hpp"

namespace rubble::direction {
namespace {

/// Anything slower is weight settling, however heavy it is; m/s.
constexpr float kSlowestHit = 0.2f;

}  // namespace

bool has_thresholds(const clusters::Destructibles& destructibles, uint32_t body) {
  const clusters::Cluster* cluster = destructibles.cluster_of(body);
  return cluster && cluster->pieces.size() > 1 &&
         !destructibles.all()[cluster->destructible].fabric->physical;
}

bool KnockFinder::is_hit(std::array<uint32_t, 2> bodies, float gap, float speed) const {
  // If neither can give way, nothing settles.
  const bool forced =
      !dynamics_.bodies.is_dynamic(bodies[0]) && !dynamics_.bodies.is_dynamic(bodies[1]);
  return speed > (forced ? 1e-4f : kSlowestHit) &&
         gap <= speed * impacts::kHorizon * dynamics_.context.dt;
}

bool KnockFinder::may_free(const dynamics::Contact& contact) const {
  const uint32_t a = contact.body_a, b = contact.body_b;
  return !contact.ghost &&
         is_hit({a, b}, 0, dynamics_.bodies.top_speed(a) + dynamics_.bodies.top_speed(b)) &&
         (has_thresholds(destructibles_, a) || has_thresholds(destructibles_, b));
}

void KnockFinder::add_points(const dynamics::Contact& contact) {
  const dynamics::Pair& pair = dynamics_.pairs.pairs[contact.pair];
  const dynamics::ColliderState& a = dynamics_.colliders.state[pair.a];
  const collision::Manifold manifold = collide_pair(pair, dynamics_.colliders, dynamics_.context);
  const Vec3 normal = a.rotation * manifold.normal;
  for (const collision::ContactPoint& touch : manifold.touching()) {
    const Vec3 point = a.position + a.rotation * touch.position;
    const Vec3 velocity = dynamics_.bodies.velocity_at(contact.body_b, point) -
                          dynamics_.bodies.velocity_at(contact.body_a, point);
    const float gap = std::max(touch.separation, 0.0f), speed = -dot(velocity, normal);
    if (!is_hit({contact.body_a, contact.body_b}, gap, speed)) continue;
    const float time = gap / speed;
    knocks_.push_back({time, {pair.a, pair.b}, point, velocity * time, normal, gap, pair.margin});
  }
}

std::span<const Knock> KnockFinder::find() {
  involved_.clear();
  knocks_.clear();
  bool any = false;
  for (const dynamics::Contact& contact : dynamics_.contacts) {
    if (!may_free(contact)) continue;
    any = true;
    for (const uint32_t body : {contact.body_a, contact.body_b})
      if (dynamics_.bodies.is_dynamic(body)) involved_.push_back(body);
  }
  if (!any) return {};

  sort_and_unique(involved_);
  const auto is_involved = [&](uint32_t body) {
    return std::binary_search(involved_.begin(), involved_.end(), body);
  };
  for (const dynamics::Contact& contact : dynamics_.contacts)
    if (!contact.ghost &&
        (is_involved(contact.body_a) || is_involved(contact.body_b) || may_free(contact)))
      add_points(contact);
  std::stable_sort(knocks_.begin(), knocks_.end(),
                   [](const Knock& a, const Knock& b) { return a.time < b.time; });
  return knocks_;
}

}  // namespace rubble::direction
