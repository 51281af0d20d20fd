#include "impacts/presses.hpp"

#include <algorithm>

#include "impacts/describe.hpp"
#include "sorted.hpp"

namespace rubble::impacts {
namespace {

/// The cosine between two normals that still face each other. From a wider wedge, things slip out.
constexpr float kFacing = -0.7f;
/// Jaws that close at less than this share of their relative speed only slide past.
constexpr float kSliding = 0.05f;

}  // namespace

void PressFinder::list_jaws(const dynamics::Dynamics& dynamics,
                            const clusters::Destructibles& destructibles) {
  const dynamics::Bodies& bodies = dynamics.bodies;
  jaws_.clear();
  if (std::ranges::all_of(bodies.awake, [&](uint32_t body) { return bodies.is_dynamic(body); }))
    return;
  for (const dynamics::Contact& contact : dynamics.contacts) {
    const dynamics::Pair& pair = dynamics.pairs.pairs[contact.pair];
    if (contact.ghost || pair.gap > pair.margin) continue;
    const auto add = [&](uint32_t target, uint32_t body, uint32_t collider, Vec3 normal) {
      if (bodies.is_dynamic(body) || !can_break(target, destructibles)) return;
      const Vec3 velocity = bodies.velocity_at(body, dynamics.colliders.state[collider].position);
      jaws_.push_back({target, body, normal, velocity, pair.gap < -pair.margin, contact.pair});
    };
    const Vec3 normal = dynamics.colliders.state[pair.a].rotation * pair.normal;
    add(contact.body_a, contact.body_b, pair.a, -normal);
    add(contact.body_b, contact.body_a, pair.b, normal);
  }
  std::ranges::sort(jaws_, {}, [](const Jaw& jaw) { return std::pair(jaw.target, jaw.pair); });
}

float PressFinder::closing_speed(const Jaw& a, const Jaw& b) {
  if (a.body == b.body || dot(a.normal, b.normal) > kFacing) return 0;
  const Vec3 velocity = a.velocity - b.velocity;
  const float speed = dot(velocity, a.normal - b.normal) / 2;
  return speed > kSliding * length(velocity) ? speed : 0;
}

std::span<const Press> PressFinder::find(const dynamics::Dynamics& dynamics,
                                         const clusters::Destructibles& destructibles) {
  list_jaws(dynamics, destructibles);
  presses_.clear();
  for (const Jaw& jaw : jaws_) {
    if (!jaw.sunk || (!presses_.empty() && presses_.back().target == jaw.target)) continue;
    float speed = 0;
    if (dynamics.bodies.is_dynamic(jaw.target)) {
      for (const Jaw& other : equal_span(jaws_, jaw.target, &Jaw::target))
        speed = std::max(speed, closing_speed(jaw, other));
    } else {
      const Jaw anchor{jaw.target, jaw.target, -jaw.normal, {}, false};
      speed = closing_speed(jaw, anchor);
    }
    if (speed > 0) presses_.push_back({jaw.target, jaw.body, speed});
  }
  return presses_;
}

}  // namespace rubble::impacts
