// Finds the impulses of a vehicle's springs and tyres for one step, all together.
#pragma once

#include <span>

#include "vehicle/ground.hpp"

namespace rubble::driving {

/// In the world. The velocities are the means over the coming step, so that what is held at zero
/// does not creep.
struct Chassis {
  Vec3 center, velocity, spin;
  float inverse_mass = 0;
  Mat3 inverse_inertia;
};

/// A wheel that is on the ground.
struct Tyre {
  const Wheel* wheel = nullptr;
  Ground ground;
  Vec3 ahead, left;   ///< Along the ground.
  float rising = 0;   ///< m/s along the normal, over the step before.
  float drive = 0;    ///< N
  float brake = 0;    ///< N
  float rolling = 0;  ///< Resistance, as a share of the load.

  // The results.
  float load = 0, forward = 0, sideways = 0;  ///< N·s
  bool skidding = false;

  Vec3 impulse() const { return ground.hit.normal * load + ahead * forward + left * sideways; }
  /// Of the chassis over the ground, where the tyre touches it.
  Vec3 velocity(const Chassis& chassis) const {
    return chassis.velocity + cross(chassis.spin, ground.hit.position - chassis.center) -
           ground.velocity;
  }
};

void solve(Chassis& chassis, std::span<Tyre> tyres, float dt);

}  // namespace rubble::driving
