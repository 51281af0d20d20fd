// Contacts between two convex shapes.
#pragma once

#include "collision/geometry.hpp"
#include "collision/manifold.hpp"

namespace rubble::collision {

/// The contact in `a`'s frame. It has no points if the shapes are out of reach, and then its normal
/// is an axis that shows so. `last_normal`, if not zero, is tried first. Two planes never touch.
/// The gap is at most 0 only if the shapes touch, unless two hulls are given a tolerance: they then
/// take a face's normal over a slightly different one that parts them.
Manifold collide(const Geometry& a, const Geometry& b, const Frame& b_in_a, const Reach& reach,
                 Vec3 last_normal, const HullKernels& kernels);

/// Like collide(), but follows a moving shape along its travel to where it really touches, so that
/// it is not stopped by the corner of something that it would have missed.
Manifold collide_moving(const Geometry& a, const Geometry& b, const Frame& b_in_a,
                        const Reach& reach, Vec3 last_normal, const HullKernels& kernels);

}  // namespace rubble::collision
