#include "standing/burden.hpp"

#include <algorithm>

namespace rubble::standing {
namespace {

using dynamics::kNone;

/// A point that bears nothing still supports, if it is within this share of the margin.
constexpr float kTouching = 0.02f;
/// A partner's pushes may be this many times their sum, as a lever's are. Any more is the rigid
/// solver straining at something that is jammed.
constexpr float kMostLeverage = 50;

Vec3 position_in(uint32_t body, uint32_t partner, const dynamics::Bodies& bodies) {
  return inverse(bodies.frame(body)) * bodies.position[partner];
}

}  // namespace

void list_touches(const dynamics::Dynamics& dynamics, const dynamics::Contact& contact, int side,
                  Vec3 gravity, std::vector<Touch>& touches) {
  const dynamics::Bodies& bodies = dynamics.bodies;
  const dynamics::Pair& pair = dynamics.pairs.pairs[contact.pair];
  const dynamics::Patch& patch = dynamics.pairs.patches[contact.pair];
  const uint32_t collider = side == 0 ? pair.a : pair.b;
  const uint32_t body = side == 0 ? contact.body_a : contact.body_b,
                 partner = side == 0 ? contact.body_b : contact.body_a;
  const dynamics::ColliderState &a = dynamics.colliders.state[pair.a],
                                &b = dynamics.colliders.state[pair.b], &own = side == 0 ? a : b;
  const float sign = side == 0 ? -1 : 1;
  const bool immovable = bodies.motion[partner] == Motion::Static;
  const bool supports =
      bodies.is_dynamic(body) && is_upright(a.rotation * pair.normal * sign, gravity);
  float total = 0;
  for (uint32_t i = 0; i < pair.point_count; ++i) total += patch.impulse[i];
  if (!(total > 0) && !(supports && immovable)) return;

  const Quat into = inverse(own.rotation), from_a = into * a.rotation;
  const Vec3 normal = from_a * pair.normal, u = from_a * patch.tangent, v = cross(normal, u);
  const dynamics::Collider& info = dynamics.colliders.info[collider];
  const Vec3 center = info.offset + into * (b.position - own.position + b.rotation * patch.center);
  const float rate = sign / dynamics.context.last_substep;
  for (uint32_t i = 0; i < pair.point_count; ++i) {
    const bool bears = patch.impulse[i] > 0;
    if (!bears && !(supports && immovable && patch.separation[i] < kTouching * pair.margin))
      continue;
    const float part = bears ? patch.impulse[i] / total : 0;
    const Vec3 friction = (u * patch.impulse_u + v * patch.impulse_v) * part;
    touches.push_back({partner,
                       {.piece = info.piece,
                        .point = center + u * patch.u[i] + v * patch.v[i],
                        .force = (normal * patch.impulse[i] + friction) * rate,
                        .torque = normal * (patch.twist * part * rate),
                        .normal = supports ? normal * sign : Vec3{},
                        .share = supports ? 1 / float(pair.point_count) : 0}});
  }
}

bool Burden::stays(const Partner& partner, uint32_t body, const dynamics::Bodies& bodies) {
  if (bodies.is_awake(body)) return false;
  if (partner.body == kNone) return bodies.is_asleep(body);
  if (bodies.generation[partner.body] != partner.generation || bodies.is_awake(partner.body))
    return false;
  if (!bodies.is_asleep(partner.body)) return bodies.is_asleep(body);
  return length(position_in(body, partner.body, bodies) - partner.position) <
         0.25f * bodies.grain[partner.body];
}

bool Burden::is_stale(uint32_t body, const dynamics::Bodies& bodies) const {
  return !std::ranges::all_of(partners_,
                              [&](const Partner& partner) { return stays(partner, body, bodies); });
}

bool Burden::update(std::vector<Touch>& touches, uint32_t body, const dynamics::Bodies& bodies,
                    Burden& spare) {
  bool changed = !touches.empty();
  for (uint32_t i = 0; i < touches.size(); ++i) touches[i].order = i;
  if (!std::ranges::is_sorted(touches, {}, &Touch::partner))
    std::ranges::sort(touches, {}, [](const Touch& t) { return std::pair(t.partner, t.order); });
  std::vector<Partner>& partners = spare.partners_;
  std::vector<Push>& pushes = spare.pushes_;
  partners.clear();
  pushes.clear();
  auto old = partners_.begin();
  for (auto touch = touches.begin(); touch != touches.end() || old != partners_.end();) {
    const bool known =
        old != partners_.end() && (touch == touches.end() || old->body <= touch->partner);
    Partner partner = known ? *old++ : Partner{touch->partner};
    const auto first = uint32_t(pushes.size());
    float size = 0;
    for (; touch != touches.end() && touch->partner == partner.body; ++touch) {
      pushes.push_back(touch->push);
      size += length(touch->push.force) + length(touch->push.torque) / bodies.grain[body];
    }
    if (pushes.size() > first && partner.body != kNone) {
      if (partner.generation != bodies.generation[partner.body]) partner.sizes = {};
      partner.generation = bodies.generation[partner.body];
      partner.position = position_in(body, partner.body, bodies);
    } else if (pushes.size() == first) {
      if (!stays(partner, body, bodies)) {
        changed = true;
        continue;
      }
      const std::span<const Push> remembered = partner.pushes.of(pushes_);
      pushes.insert(pushes.end(), remembered.begin(), remembered.end());
      size = partner.sizes[0];
      changed |= partner.sizes[1] != size || partner.sizes[2] != size;
    }
    partner.sizes = {size, partner.sizes[0], partner.sizes[1]};
    partner.pushes = {first, uint32_t(pushes.size()) - first};
    partners.push_back(partner);
  }
  partners_ = partners;
  pushes_ = pushes;
  touches.clear();
  if (!changed) touches.shrink_to_fit();
  return changed;
}

void Burden::list(std::vector<Push>& pushes) const {
  for (const Partner& partner : partners_) {
    const float least = *std::ranges::min_element(partner.sizes);
    if (!(least > 0)) continue;
    Vec3 sum;
    float sizes = 0;
    for (const Push& push : partner.pushes.of(pushes_)) {
      sum += push.force;
      sizes += length(push.force);
    }
    float scale = least / partner.sizes[0];
    if (sizes > kMostLeverage * length(sum)) scale *= kMostLeverage * length(sum) / sizes;
    for (Push push : partner.pushes.of(pushes_)) {
      push.force *= scale;
      push.torque *= scale;
      pushes.push_back(push);
    }
  }
}

}  // namespace rubble::standing
