// The joints between a character's bodies.
#pragma once

#include <rubble/skeleton.hpp>
#include <rubble/world.hpp>
#include <span>

namespace rubble::rigging {

/// Joins `body` to `holder` at its origin, with the bone's limits. These count from `rest`, its
/// rotation in the holder's frame, and are widened to take in the present pose.
Result<void> join(World& world, BodyId holder, BodyId body, const Bone& bone, Quat rest);

/// Keeps two bodies from colliding with each other.
Result<void> excuse(World& world, BodyId a, BodyId b);

}  // namespace rubble::rigging
