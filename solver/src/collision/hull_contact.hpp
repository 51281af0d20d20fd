#pragma once

#include "collision/hull_kernels.hpp"
#include "collision/manifold.hpp"

namespace rubble::collision {

/// See collide().
Manifold collide_hulls(const Hull& a, const Hull& b, const Frame& b_in_a, const Reach& reach,
                       Vec3 last_normal, const HullKernels& kernels);

}  // namespace rubble::collision
