#include "controls.hpp"

#include "placement.hpp"
#include "solver/rotation.hpp"

namespace rubble {

Vec3 Controls::origin_of(BodyOrPiece what) const {
  if (what.body) return {};
  return destructibles_.all()[what.destructible.index]
      .asset->collection.pieces()[what.piece]
      .center;
}

void Controls::place(uint32_t body, const Transform& pose) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  bodies.position[body] = pose * bodies.local_center[body];
  bodies.rotation[body] = pose.rotation;
}

void Controls::set_motion(uint32_t body, Vec3 velocity, Vec3 angular_velocity) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  if (velocity == bodies.velocity[body] && angular_velocity == bodies.angular_velocity[body])
    return;
  dynamics_.wake(body);
  // Sleepers take no notice of what they rest on.
  if (!bodies.is_awake(body) && !bodies.traits[body].sensor)
    for (const uint32_t collider : bodies.compound[body].colliders) dynamics_.wake_around(collider);
  bodies.velocity[body] = velocity;
  bodies.angular_velocity[body] = angular_velocity;
  dynamics_.commit(body);
}

Result<void> Controls::set_target(BodyId id, const Transform& target) {
  const Result<uint32_t> body = directory_.find(id);
  if (!body) return body.error();
  if (dynamics_.bodies.motion[*body] != Motion::Kinematic)
    return Error{"only a kinematic body can have a target"};
  if (auto valid = validate_pose(target); !valid) return valid;
  journeys_[id] = {{target.position, normalized(target.rotation)}};
  return {};
}

Result<void> Controls::set_pose(BodyOrPiece what, const Transform& pose) {
  const Result<uint32_t> found = directory_.find(what);
  if (!found) return found.error();
  if (auto valid = validate_pose(pose); !valid) return valid;
  const uint32_t body = *found;
  dynamics::Bodies& bodies = dynamics_.bodies;
  dynamics_.uproot(body);
  const Quat rotation = normalized(pose.rotation);
  place(body, {pose.position - rotation * origin_of(what), rotation});
  dynamics_.commit(body);
  destructibles_.publish(body);
  if (bodies.is_dynamic(body) || bodies.traits[body].sensor) return {};
  near_.clear();
  dynamics_.broad_phase().query(bodies.rough_bounds(body), near_);
  for (const uint32_t other : near_) dynamics_.wake(other);
  return {};
}

Result<void> Controls::set_velocity(BodyOrPiece what, Vec3 velocity, Vec3 angular_velocity) {
  const Result<uint32_t> body = directory_.find(what);
  if (!body) return body.error();
  const dynamics::Bodies& bodies = dynamics_.bodies;
  if (bodies.motion[*body] == Motion::Static)
    return Error{what.body ? "a static body cannot have a velocity"
                           : "a fixed cluster cannot have a velocity"};
  if (auto valid = validate_velocities(velocity, angular_velocity); !valid) return valid;
  journeys_.erase(what.body);
  const Vec3 arm = bodies.rotation[*body] * (bodies.local_center[*body] - origin_of(what));
  set_motion(*body, velocity + cross(angular_velocity, arm), angular_velocity);
  return {};
}

Result<void> Controls::apply_impulse(BodyOrPiece what, Vec3 impulse, Vec3 point) {
  const Result<uint32_t> found = directory_.find(what);
  if (!found) return found.error();
  if (!is_finite(impulse)) return Error{"an impulse must be finite"};
  if (!in_range(point)) return Error{"an impulse's point must be finite and under 1e9"};
  const uint32_t body = *found;
  const dynamics::Bodies& bodies = dynamics_.bodies;
  if (!bodies.is_dynamic(body)) return {};
  const Vec3 velocity = bodies.velocity[body] + impulse * bodies.inverse_mass[body];
  const Vec3 spin =
      bodies.angular_velocity[body] +
      bodies.world_inverse_inertia(body) * cross(point - bodies.position[body], impulse);
  if (!validate_velocities(velocity, spin)) return Error{"the impulse is too great for the body"};
  set_motion(body, velocity, spin);
  return {};
}

void Controls::refilter(uint32_t body, const Filter& filter) {
  Filter& old = dynamics_.bodies.traits[body].filter;
  const bool collides_anew =
      old.layers != filter.layers || old.collides_with != filter.collides_with;
  old = filter;
  if (!collides_anew) return;
  dynamics_.uproot(body);
  dynamics_.commit(body);
}

Result<void> Controls::set_filter(BodyId id, const Filter& filter) {
  const Result<uint32_t> body = directory_.find(id);
  if (!body) return body.error();
  refilter(*body, filter);
  return {};
}

Result<void> Controls::set_filter(DestructibleId id, const Filter& filter) {
  clusters::Destructible* owner = destructibles_.all().find(id);
  if (!owner) return stale("destructible");
  owner->traits.filter = filter;
  for (const clusters::Destructible::Member& piece : owner->pieces)
    if (piece.body != dynamics::kNone) refilter(piece.body, filter);
  return {};
}

void Controls::shift_origin(Vec3 origin) {
  for (auto& [id, journey] : journeys_) journey.target.position -= origin;
}

void Controls::depart() {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const float dt = dynamics_.context.dt;
  for (auto entry = journeys_.begin(); entry != journeys_.end();) {
    const auto& [id, journey] = *entry;
    const uint32_t body = directory_.body_of(id);
    if (body == dynamics::kNone || journey.over) {
      if (body != dynamics::kNone) set_motion(body, {}, {});
      entry = journeys_.erase(entry);
      continue;
    }
    const Transform& target = journey.target;
    const Quat now = bodies.rotation[body];
    set_motion(body, (target * bodies.local_center[body] - bodies.position[body]) / dt,
               target.rotation == now ? Vec3{} : turn_of(target.rotation * inverse(now)) / dt);
    ++entry;
  }
}

void Controls::arrive() {
  for (auto& [id, journey] : journeys_) {
    place(id.index, journey.target);
    journey.over = true;
  }
}

}  // namespace rubble
