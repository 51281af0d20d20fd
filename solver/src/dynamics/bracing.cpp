#include "dynamics/bracing.hpp"

#include "dynamics/free_motion.hpp"

namespace rubble::dynamics {
namespace {

constexpr int kLongestChain = 32;
/// How far a load should compress a contact, as a share of the body's margin.
constexpr float kGive = 0.25f;
/// Added inertia adds energy to a moving body: no more than its load does over this many margins.
constexpr float kSwing = 2;
constexpr float kLeastMobility = 1e-6f;

/// A stack of springs buckles under its own weight, at about 16 boxes. So what passes through a
/// body from one face to another counts this many more times.
constexpr float kPillar = 1.5f;
/// Inertia that followed every ripple of the load, a step late, would feed the ripple. So the load
/// that a body is braced for fades at this rate (1/s), only down to this many times the present
/// one, and counts for no more than this many.
constexpr float kFadeRate = 6, kPlay = 2, kMostHeld = 10;
/// A faster body is no part of a stack, and extra inertia would only brake what hit it; m/s.
constexpr float kStruckSpeed = 0.7f;

/// A pillar has half of its load on each of two faces; a brick in a wall has a quarter on each.
float pillar_load(float load, float face_load) {
  return (load - face_load) * std::clamp((face_load / load - 0.35f) * 10, 0.0f, 1.0f);
}

float mobility_under(float load, uint32_t body, const Bodies& bodies, float frequency) {
  const float margin = contact_margin(bodies.grain[body]), speed = bodies.top_speed(body);
  const float bearable =  // N for each kg
      kGive * margin * frequency * frequency + speed * speed / (2 * kSwing * margin);
  return std::clamp(bearable / (load * bodies.inverse_mass[body]), kLeastMobility, 1.0f);
}

}  // namespace

void Bracing::update(const Bodies& bodies, std::span<const Contact> contacts, const Ties& ties,
                     float frequency, float dt) {
  const float fade = decay(kFadeRate * dt);
  supports_.resize(bodies.slot_count());
  for (const uint32_t body : bodies.awake) {
    Support& support = supports_[body];
    if (support.generation != bodies.generation[body])
      support = {.generation = bodies.generation[body]};
    support.load = support.face_load = 0;
    support.reach = std::max(support.reach - 1, 0);
  }
  const auto reach_of = [&](uint32_t body) {
    return body != kNone && bodies.is_awake(body) && bodies.is_dynamic(body) ? supports_[body].reach
                                                                             : kLongestChain;
  };
  for (const Ties::Tie& tie : ties.all) {
    const int reach = std::max(reach_of(tie.a), reach_of(tie.b)) - 1;
    for (const uint32_t body : {tie.a, tie.b})
      if (body != kNone) supports_[body].reach = std::max(reach_of(body), reach);
  }
  for (const Contact& contact : contacts) {
    if (contact.load == 0 || contact.ghost) continue;
    Support &a = supports_[contact.body_a], &b = supports_[contact.body_b];
    const int reach_a = reach_of(contact.body_a), reach_b = reach_of(contact.body_b);
    a.load += contact.load;
    b.load += contact.load;
    const float face_load = contact.point_count > 2 ? contact.load : 0;
    a.face_load = std::max(a.face_load, face_load);
    b.face_load = std::max(b.face_load, face_load);
    a.reach = std::max(reach_a, reach_b - 1);
    b.reach = std::max(reach_b, reach_a - 1);
  }
  for (const uint32_t body : bodies.awake) {
    Support& support = supports_[body];
    const bool braced = support.reach > 0 && support.load > 0 && bodies.is_dynamic(body);
    const float load =
        braced ? support.load + kPillar * pillar_load(support.load, support.face_load) : 0;
    support.held_load =
        std::max(std::clamp(support.held_load, load, kPlay * load), support.held_load * fade);
    if (length_squared(bodies.velocity[body]) > kStruckSpeed * kStruckSpeed)
      support.held_load = support.load;
    const float counted = std::min(support.held_load, kMostHeld * support.load);
    const float mobility = braced ? mobility_under(counted, body, bodies, frequency) : 1;
    support.brace = {mobility, std::min(2 * support.brace.mobility / mobility, 1.0f)};
  }
}

void Bracing::stiffen(uint32_t body, float mobility) {
  float& present = supports_[body].brace.mobility;
  present = std::min(present, std::max(mobility, kLeastMobility));
}

}  // namespace rubble::dynamics
