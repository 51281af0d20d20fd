// Contacts with a rod, which is given in the other shape's frame. See collide().
#pragma once

#include "collision/hull_kernels.hpp"
#include "collision/manifold.hpp"
#include "collision/rod.hpp"

namespace rubble::collision {

Manifold collide_plane_rod(const Rod& rod, const Reach& reach);
Manifold collide_rods(const Rod& a, const Rod& b, const Reach& reach);
Manifold collide_hull_rod(const Hull& hull, const Rod& rod, const Reach& reach, Vec3 last_normal,
                          const HullKernels& kernels);

}  // namespace rubble::collision
