// Checks of where things are put, and how they move.
#pragma once

#include <rubble/result.hpp>

#include "core/limits.hpp"

namespace rubble {

inline Result<void> validate_pose(const Transform& pose) {
  if (!in_range(pose.position)) return Error{"the position must be finite and under 1e9"};
  if (!is_rotation(pose.rotation)) return Error{"the rotation must be finite and not zero"};
  return {};
}

inline Result<void> validate_velocities(Vec3 linear, Vec3 angular) {
  if (!in_range(linear)) return Error{"the velocity must be finite and under 1e9"};
  if (!in_range(angular)) return Error{"the angular velocity must be finite and under 1e9"};
  return {};
}

}  // namespace rubble
