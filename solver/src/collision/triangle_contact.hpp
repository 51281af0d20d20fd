// Contacts between one triangle and a convex shape.
#pragma once

#include "collision/facet.hpp"
#include "collision/geometry.hpp"
#include "collision/manifold.hpp"

namespace rubble::collision {

/// Like collide(), for a bare two-sided triangle and a sphere, a hull or a rod. The gap is the true
/// separation along the normal. A degenerate triangle touches nothing.
Manifold collide_triangle(const Corners& triangle, const Geometry& b, const Frame& b_in_a,
                          const Reach& reach, const HullKernels& kernels);
Manifold collide_facet(const Facet& facet, const Geometry& b, const Frame& b_in_a,
                       const Reach& reach, const HullKernels& kernels);

/// The point of a convex shape that is lowest along the unit vector `up`.
Vec3 lowest_point(const Geometry& b, const Frame& b_in_a, Vec3 up, const HullKernels& kernels);

/// The contact along the facet's normal, of the part of `b`'s underside that is over it and at most
/// `limit` above it. Its gap is that of the facet's whole plane.
Manifold contact_over_facet(const Facet& facet, const Geometry& b, const Frame& b_in_a, float limit,
                            float tolerance, const HullKernels& kernels);

}  // namespace rubble::collision
