#include "dynamics/bracing.hpp"

namespace rubble::dynamics {
namespace {

constexpr int kLongestChain = 32;
/// How far a load should compress a contact, as a share of the body's margin.
constexpr float kGive = 0.25f;
/// Added inertia adds energy to a moving body: no more than its load does over this many margins.
constexpr float kSwing = 2;
constexpr float kLeastMobility = 1e-6f;

float mobility_under(float load, uint32_t body, const Bodies& bodies, float frequency) {
  const float margin = contact_margin(bodies.grain[body]), speed = bodies.top_speed(body);
  const float bearable =  // N for each kg
      kGive * margin * frequency * frequency + speed * speed / (2 * kSwing * margin);
  return std::clamp(bearable / (load * bodies.inverse_mass[body]), kLeastMobility, 1.0f);
}

}  // namespace

void Bracing::update(const Bodies& bodies, std::span<const Contact> contacts, float frequency) {
  supports_.resize(bodies.slot_count());
  for (const uint32_t body : bodies.awake) {
    Support& support = supports_[body];
    if (support.generation != bodies.generation[body])
      support = {.generation = bodies.generation[body]};
    support.load = 0;
    support.reach = std::max(support.reach - 1, 0);
  }
  const auto reach_of = [&](uint32_t body) {
    return bodies.is_awake(body) && bodies.is_dynamic(body) ? supports_[body].reach : kLongestChain;
  };
  for (const Contact& contact : contacts) {
    if (contact.load == 0 || contact.ghost) continue;
    Support &a = supports_[contact.body_a], &b = supports_[contact.body_b];
    const int reach_a = reach_of(contact.body_a), reach_b = reach_of(contact.body_b);
    a.load += contact.load;
    b.load += contact.load;
    a.reach = std::max(reach_a, reach_b - 1);
    b.reach = std::max(reach_b, reach_a - 1);
  }
  for (const uint32_t body : bodies.awake) {
    Support& support = supports_[body];
    const bool braced = support.reach > 0 && support.load > 0 && bodies.is_dynamic(body);
    const float mobility = braced ? mobility_under(support.load, body, bodies, frequency) : 1;
    support.brace = {mobility, std::min(2 * support.brace.mobility / mobility, 1.0f)};
  }
}

}  // namespace rubble::dynamics
