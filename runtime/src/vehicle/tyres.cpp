#include "vehicle/tyres.hpp"

#include <algorithm>

namespace rubble::driving {
namespace {

constexpr int kPasses = 24;

/// The speed that an impulse of 1 N·s gives to the point where it acts.
float response(const Chassis& chassis, const Tyre& tyre, Vec3 direction) {
  const Vec3 lever = cross(tyre.ground.hit.position - chassis.center, direction);
  return chassis.inverse_mass + dot(lever, chassis.inverse_inertia * lever);
}

void push(Chassis& chassis, const Tyre& tyre, Vec3 impulse) {
  chassis.velocity += impulse * chassis.inverse_mass;
  chassis.spin +=
      chassis.inverse_inertia * cross(tyre.ground.hit.position - chassis.center, impulse);
}

/// The force is a mean over the steps before and after (Newmark, 1959), which is stable however
/// stiff the spring is, and adds no damping of its own.
void solve_spring(Chassis& chassis, Tyre& tyre, float dt) {
  const Wheel& wheel = *tyre.wheel;
  const Vec3 normal = tyre.ground.hit.normal;
  const float give = response(chassis, tyre, normal), rising = dot(tyre.velocity(chassis), normal);
  const float compression = std::min(tyre.ground.compression, wheel.travel);
  const float spring = wheel.stiffness * dt / 4, damper = wheel.damping / 2;
  const float force = wheel.stiffness * compression - spring * (rising - tyre.rising) -
                      damper * (rising + tyre.rising);
  const float sprung = (force * dt - tyre.load) / (1 + (spring + damper) * dt * give);
  const float stopped = ((compression - wheel.travel) / dt - rising) / give;
  const float change = std::max({sprung, stopped, -tyre.load});
  tyre.load += change;
  push(chassis, tyre, normal * change);
}

/// `ground_give` is the ground's response.
void solve_friction(Chassis& chassis, Tyre& tyre, float ground_give, float dt) {
  const Vec3 velocity = tyre.velocity(chassis);
  const float speed = dot(velocity, tyre.ahead), slip = dot(velocity, tyre.left);
  // One response for both directions, so that a skid's force is against its velocity.
  const float give =
      std::max(response(chassis, tyre, tyre.ahead), response(chassis, tyre, tyre.left));
  const float hold = tyre.brake * dt + tyre.rolling * tyre.load;
  float forward = std::clamp((tyre.forward * give - speed) / (give + ground_give),
                             tyre.drive * dt - hold, tyre.drive * dt + hold);
  // A rolling tyre yields sideways, by its slip angle. A standing one does not.
  const float stiffness = tyre.wheel->cornering * tyre.load;
  const float yield = stiffness > 0 ? std::abs(speed) / stiffness : 0;
  float sideways = (tyre.sideways * give - slip) / (give + ground_give + yield);

  const float most = tyre.wheel->grip * tyre.load;
  const float wanted = std::sqrt(forward * forward + sideways * sideways);
  tyre.skidding = wanted > most;
  if (tyre.skidding) {
    forward *= most / wanted;
    sideways *= most / wanted;
  }
  push(chassis, tyre,
       tyre.ahead * (forward - tyre.forward) + tyre.left * (sideways - tyre.sideways));
  tyre.forward = forward;
  tyre.sideways = sideways;
}

}  // namespace

void solve(Chassis& chassis, std::span<Tyre> tyres, float dt) {
  // The ground's inertia is not known. This allows for every tyre being at an edge of one body.
  const float crowding = 2 * float(tyres.size());
  for (int pass = 0; pass < kPasses; ++pass) {
    for (Tyre& tyre : tyres) solve_spring(chassis, tyre, dt);
    for (Tyre& tyre : tyres) solve_friction(chassis, tyre, crowding * tyre.ground.inverse_mass, dt);
  }
}

}  // namespace rubble::driving
