// Checks of where things are put, and how they move.
#pragma once

#include <rubble/material.hpp>
#include <rubble/result.hpp>
#include <rubble/world_options.hpp>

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

/// For BodyOptions or DestructibleOptions.
template <class Options>
Result<void> validate_placement(const Options& options) {
  if (auto valid = validate_pose({options.position, options.rotation}); !valid) return valid;
  if (auto valid = validate_velocities(options.velocity, options.angular_velocity); !valid)
    return valid;
  for (const float rate : {options.damping.linear, options.damping.angular})
    if (!(rate >= 0 && rate <= kLargest)) return Error{"damping must be from 0 to 1e9 a second"};
  return validate(options.material);
}

inline Result<void> validate_options(const WorldOptions& options) {
  if (!in_range(options.gravity)) return Error{"gravity must be finite and under 1e9"};
  if (!(options.collision_speed >= 0 && options.trail_speed >= 0))
    return Error{"collision_speed and trail_speed must be zero or more"};
  return {};
}

}  // namespace rubble
