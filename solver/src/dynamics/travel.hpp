// Where things went in a step. Bodies have moved, and their colliders are still where it began.
#pragma once

#include "dynamics/bodies.hpp"

namespace rubble::dynamics {

inline Vec3 travel_of(uint32_t collider, const Bodies& bodies, const Colliders& colliders) {
  const ColliderState& start = colliders.state[collider];
  if (!bodies.is_awake(start.body)) return {};
  return bodies.pose_of(start.body, colliders.info[collider].offset).position - start.position;
}

/// The pose of a body's centre of mass when the step began.
inline Transform start_of(uint32_t body, const Bodies& bodies, const Colliders& colliders) {
  const uint32_t collider = bodies.colliders_of(body)[0];
  const ColliderState& start = colliders.state[collider];
  const Vec3 arm = colliders.info[collider].offset - bodies.local_center[body];
  return {start.position - start.rotation * arm, start.rotation};
}

/// The spin turns back with the body, which keeps its energy.
inline void turn_back(uint32_t body, Quat rotation, Bodies& bodies) {
  bodies.angular_velocity[body] =
      rotation * (inverse(bodies.rotation[body]) * bodies.angular_velocity[body]);
  bodies.rotation[body] = rotation;
}

}  // namespace rubble::dynamics
