#include "effects/pushes.hpp"

#include <algorithm>

#include "dynamics/free_motion.hpp"
#include "fields/effect.hpp"

namespace rubble::effects {
namespace {

/// A great force on a speck would otherwise overflow.
Vec3 limited(Vec3 v) {
  constexpr Vec3 kMost{kLargest, kLargest, kLargest};
  return max(min(v, kMost), -kMost);
}

/// The mean of exp(-x) from 0 to `exponent`.
float mean_decay(float exponent) {
  if (exponent < 0.03f) return 1 - exponent * (0.5f - exponent / 6);
  return (1 - dynamics::decay(exponent)) / exponent;
}

const VectorValue* vector_of(const Field& field) {
  return std::visit(
      [](const auto& effect) -> const VectorValue* {
        if constexpr (requires { effect.value; })
          return &effect.value;
        else if constexpr (requires { effect.wind; })
          return &effect.wind;
        else
          return nullptr;
      },
      field.effect);
}

}  // namespace

void kick(dynamics::Dynamics& dynamics, uint32_t body, Vec3 impulse, Vec3 angular_impulse) {
  dynamics::Bodies& bodies = dynamics.bodies;
  if (!bodies.is_dynamic(body) || (impulse == Vec3{} && angular_impulse == Vec3{})) return;
  dynamics.rouse(body);
  bodies.velocity[body] = limited(bodies.velocity[body] + impulse * bodies.inverse_mass[body]);
  bodies.angular_velocity[body] =
      limited(bodies.angular_velocity[body] + bodies.world_inverse_inertia(body) * angular_impulse);
}

std::span<const Reach::Group> Pushes::sample(const Moment& moment,
                                             std::span<const uint32_t> bodies) {
  const auto groups = reach_.pieces(moment, bodies);
  reach_.sample(moment, *vector_of(moment.field), vectors_);
  if (const auto* drag = std::get_if<Drag>(&moment.field.effect))
    reach_.sample(moment, drag->rate, rates_);
  return groups;
}

Pushes::Wrench Pushes::wrench_on(const Moment& moment, const Reach::Group& group, uint32_t item,
                                 bool stepped) const {
  const Field& field = moment.field;
  if (is<Drag>(field)) return drag_on(moment, group.body, item, stepped);
  const float mass = reach_.item(item).mass;
  const float share_of_step = is<Impulse>(field) ? 1 : moment.duration() / dynamics_.context.dt;
  const Vec3 push =
      vectors_[item] * (share_of_step * (is<Acceleration>(field) ? mass : mass / group.mass));
  return is<Torque>(field) ? Wrench{{}, push} : Wrench{push, {}};
}

// Each piece gets the steady force that would take it, were it free, to its exact velocity at the
// end of the step. That never overshoots, however strong the drag.
Pushes::Wrench Pushes::drag_on(const Moment& moment, uint32_t body, uint32_t item,
                               bool stepped) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const Reach::Item& piece = reach_.item(item);
  const float rate = rates_[item] * moment.duration() / dynamics_.context.dt;
  const float mean = bodies.is_awake(body) ? mean_decay(rates_[item] * moment.duration()) : 1;
  Vec3 linear = (vectors_[item] - bodies.velocity_at(body, piece.position)) * (rate * mean);
  Vec3 angular = bodies.angular_velocity[body] * (-rate * mean);
  if (stepped) {
    const Vec3 turning = bodies.angular_acceleration[body];
    linear += (bodies.acceleration[body] + cross(turning, piece.position - bodies.position[body])) *
              (mean - 1);
    angular += turning * (mean - 1);
  }

  Mat3d inertia;
  if (const clusters::Cluster* cluster = destructibles_.cluster_of(body))
    inertia = Mat3d(destructibles_.all()[cluster->destructible].network->nodes[piece.id].inertia);
  else
    inertia = inverse(Mat3d(bodies.inverse_inertia[body]));
  const Quat rotation = bodies.rotation[body];
  return {linear * piece.mass, rotation * Vec3(inertia * Vec3d(inverse(rotation) * angular))};
}

Pushes::Wrench Pushes::total_on(const Moment& moment, const Reach::Group& group) const {
  Vec3d force, torque;
  for (uint32_t i = group.items.first; i < group.items.end(); ++i) {
    const Wrench wrench = wrench_on(moment, group, i, true);
    const Vec3 arm = reach_.item(i).position - dynamics_.bodies.position[group.body];
    force += Vec3d(wrench.force);
    torque += Vec3d(wrench.torque) + cross(Vec3d(arm), Vec3d(wrench.force));
  }
  return {Vec3(force), Vec3(torque)};
}

void Pushes::prepare(const Moment& moment, std::vector<uint32_t>& reloaded) {
  if (!moment.fresh && destructibles_.last_serial() == 0) return;
  // Still air does nothing to what is at rest.
  const Expression& vector = *Expression::of(*vector_of(moment.field));
  std::vector<uint32_t>& bodies = reach_.bodies(moment, moment.fresh && vector.largest > 0);
  for (const uint32_t body : bodies)
    if (const clusters::Cluster* cluster = destructibles_.cluster_of(body);
        cluster && cluster->pieces.size() > 1)
      reloaded.push_back(body);
  if (!moment.fresh) return;
  std::erase_if(bodies, [&](uint32_t body) { return !dynamics_.bodies.is_asleep(body); });
  for (const Reach::Group& group : sample(moment, bodies))
    for (uint32_t i = group.items.first; i < group.items.end(); ++i)
      if (wrench_on(moment, group, i, false) != Wrench{}) dynamics_.wake(group.body);
}

void Pushes::list_loads(const Moment& moment, uint32_t body, std::vector<PieceLoad>& loads) {
  if (!reach_.may_take(moment, body)) return;
  for (const Reach::Group& group : sample(moment, {&body, 1}))
    for (uint32_t i = group.items.first; i < group.items.end(); ++i)
      if (const Wrench wrench = wrench_on(moment, group, i, false); wrench != Wrench{})
        loads.push_back({reach_.item(i).id, wrench.force, wrench.torque});
}

void Pushes::accelerate(const Moment& moment) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  for (const Reach::Group& group : sample(moment, reach_.bodies(moment, false))) {
    const uint32_t body = group.body;
    if (!bodies.is_awake(body)) continue;
    const Wrench total = total_on(moment, group);
    bodies.acceleration[body] += limited(total.force * bodies.inverse_mass[body]);
    if (total.torque != Vec3{})
      bodies.angular_acceleration[body] +=
          limited(bodies.world_inverse_inertia(body) * total.torque);
  }
}

void Pushes::give_impulse(const Moment& moment) {
  for (const Reach::Group& group : sample(moment, reach_.bodies(moment, true))) {
    const Wrench total = total_on(moment, group);
    kick(dynamics_, group.body, total.force, total.torque);
  }
}

void Pushes::set_velocity(const Moment& moment) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  auto& velocities = is<LinearVelocity>(moment.field) ? bodies.velocity : bodies.angular_velocity;
  for (const Reach::Group& group : sample(moment, reach_.bodies(moment, moment.fresh))) {
    if (!bodies.is_dynamic(group.body)) continue;
    Vec3d mean;
    for (uint32_t i = group.items.first; i < group.items.end(); ++i)
      mean += Vec3d(vectors_[i]) * (reach_.item(i).mass / group.mass);
    if (mean != Vec3d{}) dynamics_.rouse(group.body);
    velocities[group.body] = Vec3(mean);
  }
}

void Pushes::hold_velocity(const Moment& moment) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  auto& accelerations =
      is<LinearVelocity>(moment.field) ? bodies.acceleration : bodies.angular_acceleration;
  const float free_share = std::max(1 - moment.duration() / dynamics_.context.dt, 0.0f);
  for (const Reach::Group& group : reach_.pieces(moment, reach_.bodies(moment, false)))
    if (bodies.is_awake(group.body)) accelerations[group.body] *= free_share;
}

}  // namespace rubble::effects
