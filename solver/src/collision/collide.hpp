// Contacts between two convex shapes.
#pragma once

#include <optional>

#include "collision/geometry.hpp"
#include "collision/manifold.hpp"

namespace rubble::collision {

/// The contact in `a`'s frame. It has no points if the shapes are out of reach, and then its normal
/// is an axis that shows so. `last_normal`, if not zero, is tried first. Two planes never touch.
Manifold collide(const Geometry& a, const Geometry& b, const Frame& b_in_a, const Reach& reach,
                 Vec3 last_normal, const HullKernels& kernels);

/// Like collide(), but follows a moving shape along its travel to where it really touches, so that
/// it is not stopped by the corner of something that it would have missed.
Manifold collide_moving(const Geometry& a, const Geometry& b, const Frame& b_in_a,
                        const Reach& reach, Vec3 last_normal, const HullKernels& kernels);

/// The fraction of `travel` at which a point from `start` enters the geometry, whose faces are
/// moved out by `radius`. None if it misses or starts inside.
std::optional<float> cast_point(const Geometry& geometry, Vec3 start, Vec3 travel, float radius);

}  // namespace rubble::collision
