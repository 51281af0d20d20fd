#include "contact_events.hpp"

#include <algorithm>
#include <utility>

namespace rubble {
namespace {

/// From a patch's centre to where its load acts, as (u, v).
Vec2 load_offset(const dynamics::Patch& patch, uint32_t point_count) {
  Vec2 sum;
  float total = 0;
  for (uint32_t i = 0; i < point_count; ++i) {
    sum = {sum.x + patch.u[i] * patch.impulse[i], sum.y + patch.v[i] * patch.impulse[i]};
    total += patch.impulse[i];
  }
  if (total > 0) return {sum.x / total, sum.y / total};
  // A blow that was over before the step's end fell on the points that were nearest.
  const float least = *std::ranges::min_element(patch.separation);
  for (uint32_t i = 0; i < point_count; ++i) {
    if (patch.separation[i] > least + 1e-4f) continue;
    sum = {sum.x + patch.u[i], sum.y + patch.v[i]};
    ++total;
  }
  return {sum.x / total, sum.y / total};
}

}  // namespace

void ContactEvents::add(std::array<uint32_t, 2> bodies, std::array<uint32_t, 2> colliders,
                        ContactEvent event) {
  if (!are_wanted(bodies[0], bodies[1])) return;
  event.a = directory_.owner_of(colliders[0], bodies[0]);
  event.b = directory_.owner_of(colliders[1], bodies[1]);
  if (!dynamics_.bodies.traits[bodies[0]].contact_events) {
    std::swap(event.a, event.b);
    event.normal = -event.normal;
  }
  events_.contacts.push_back(event);
}

template <class Visit>
void ContactEvents::for_each_side(const dynamics::Contact& contact, Visit visit) const {
  const dynamics::Pair& pair = dynamics_.pairs.pairs[contact.pair];
  const Vec3 normal = dynamics_.colliders.state[pair.a].rotation * pair.normal;
  visit(contact.body_a, -normal);
  visit(contact.body_b, normal);
}

void ContactEvents::share_out_bracing() {
  shares_.resize(dynamics_.bodies.slot_count());
  for (const dynamics::Contact* contact : reported_)
    for (const uint32_t body : {contact->body_a, contact->body_b})
      if (!shares_[body] && dynamics_.spent_on_bracing(body) != Vec3{}) {
        shares_[body] = 0;
        braced_.push_back(body);
      }
  if (braced_.empty()) return;
  for (const dynamics::Contact& contact : dynamics_.contacts) {
    if (contact.ghost || !(shares_[contact.body_a] || shares_[contact.body_b])) continue;
    for_each_side(contact, [&](uint32_t body, Vec3 direction) {
      if (!shares_[body]) return;
      const float along = std::max(dot(direction, dynamics_.spent_on_bracing(body)), 0.0f);
      *shares_[body] += dynamics_.pairs.patches[contact.pair].step_impulse * along * along;
    });
  }
}

ContactEvent ContactEvents::event_of(const dynamics::Contact& contact) const {
  const dynamics::Pair& pair = dynamics_.pairs.pairs[contact.pair];
  const dynamics::Patch& patch = dynamics_.pairs.patches[contact.pair];
  const dynamics::ColliderState &a = dynamics_.colliders.state[pair.a],
                                &b = dynamics_.colliders.state[pair.b];
  const float dt = dynamics_.context.dt;
  const Vec3 normal = a.rotation * pair.normal, tangent = a.rotation * patch.tangent;
  const Vec2 offset = load_offset(patch, pair.point_count);
  const Vec3 point = b.position + b.rotation * patch.center + tangent * offset.x +
                     cross(normal, tangent) * offset.y;

  // A collider's velocity is the one that it would have had at the end of the step.
  const auto velocity_of = [&](const dynamics::ColliderState& state, float time) {
    const dynamics::Bodies& bodies = dynamics_.bodies;
    const Vec3 gain = bodies.is_awake(state.body) ? bodies.acceleration[state.body] : Vec3{};
    return state.velocity + cross(state.angular_velocity, point - state.position) -
           gain * (dt - time);
  };
  const auto closing_at = [&](float time) {
    return std::max(dot(velocity_of(a, time) - velocity_of(b, time), normal), 0.0f);
  };
  const float gap = std::max(pair.gap, 0.0f), closing = closing_at(dt / 2);
  const float time = gap < closing * dt ? gap / closing : 0;

  float unreal = 0;  // As a share of the impulse.
  for_each_side(contact, [&](uint32_t body, Vec3 direction) {
    const Vec3 spent = dynamics_.spent_on_bracing(body);
    if (const float share = shares_[body].value_or(0); share > 0)
      unreal = std::max(unreal, dot(direction, spent) * (length_squared(spent) / share));
  });
  const float impulse = patch.step_impulse * std::max(1 - unreal, 0.0f);
  return {{}, {}, point + velocity_of(b, time) * time, normal, impulse, closing_at(time)};
}

void ContactEvents::publish() {
  if (!enabled_) return;
  reported_.clear();
  for (const dynamics::Contact& contact : dynamics_.contacts) {
    if (contact.ghost || !are_wanted(contact.body_a, contact.body_b)) continue;
    const dynamics::Bodies& bodies = dynamics_.bodies;
    const auto moves = [&](uint32_t body) {
      return bodies.is_dynamic(body) && bodies.is_awake(body);
    };
    if (!moves(contact.body_a) && !moves(contact.body_b)) continue;
    if (dynamics_.pairs.patches[contact.pair].step_impulse > 0) reported_.push_back(&contact);
  }
  share_out_bracing();
  for (const dynamics::Contact* contact : reported_) {
    const dynamics::Pair& pair = dynamics_.pairs.pairs[contact->pair];
    add({contact->body_a, contact->body_b}, {pair.a, pair.b}, event_of(*contact));
  }
  for (const uint32_t body : braced_) shares_[body].reset();
  braced_.clear();
}

}  // namespace rubble
