// The motion of several free bodies, taken together.
#pragma once

#include <span>

#include "dynamics/bodies.hpp"

namespace rubble::impacts {

struct Bulk {
  Vec3d center;  ///< Of mass.
  // About that centre.
  Vec3d angular_momentum;
  Mat3d inertia;
};

/// The bodies must be dynamic.
Bulk bulk_of(std::span<const uint32_t> members, const dynamics::Bodies& bodies);

/// Turns the bodies as one, so that they have the angular momentum of `before` again, and moves
/// them towards its centre by up to `room`.
void restore(const Bulk& before, float room, std::span<const uint32_t> members,
             dynamics::Bodies& bodies);

}  // namespace rubble::impacts
