// How a body moves when nothing touches it.
#pragma once

#include "dynamics/bodies.hpp"

namespace rubble::dynamics {

struct Spinning {
  Quat rotation;
  Vec3 spin;  ///< In the world.
};

/// Turns a body that feels no torque, keeping its angular momentum and its energy. With no inverse
/// inertia (which is in the body's frame), it keeps its spin instead.
Spinning tumble(const Spinning& start, const Mat3& inverse_inertia, float time);

/// exp(-exponent), with the same bits everywhere.
float decay(float exponent);

/// Exact for a steady acceleration, with or without damping.
void fly(uint32_t body, Damping damping, float time, Bodies& bodies);

}  // namespace rubble::dynamics
