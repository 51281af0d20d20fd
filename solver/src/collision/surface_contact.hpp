// Contacts between a whole surface and a convex shape.
#pragma once

#include "collision/geometry.hpp"
#include "collision/surface_patches.hpp"

namespace rubble::collision {

/// Like collide_moving(), but with a manifold for each direction in which the surface pushes. They
/// are in the surface's axes, about `b`'s origin. `last_normal`, if not zero, is how the surface
/// last pushed: a shape whose centre has just been pressed through it still belongs on that side.
Patches collide_surface(const Surface& surface, const Geometry& b, const Frame& b_in_a,
                        const Reach& reach, Vec3 last_normal, const HullKernels& kernels);

/// No more than their distance, nor than `limit`.
float clearance(const Surface& surface, const Geometry& b, const Frame& b_in_a, float limit,
                const HullKernels& kernels);

}  // namespace rubble::collision
