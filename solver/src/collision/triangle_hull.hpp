// The separating-axis test between a triangle and a hull, and clipping for their contact points.
#pragma once

#include "collision/facet.hpp"
#include "collision/hull_kernels.hpp"
#include "collision/manifold.hpp"

namespace rubble::collision {

/// For a hull that is at the origin, turned by `rotation`.
Manifold collide_facet_hull(Facet facet, const Hull& hull, const Mat3& rotation, const Reach& reach,
                            const HullKernels& kernels);

/// See contact_over_facet().
Manifold hull_over_facet(const Facet& facet, const Hull& hull, const Frame& frame, float limit,
                         float tolerance, const HullKernels& kernels);

}  // namespace rubble::collision
