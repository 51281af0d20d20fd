// Exact questions about two geometries of any kind.
#pragma once

#include <optional>
#include <vector>

#include "collision/geometry.hpp"
#include "collision/manifold.hpp"

namespace rubble::collision {

/// A geometry, with the pose of its own origin.
struct Placed {
  const Geometry& geometry;
  Transform pose;
};

inline bool is_convex(const Geometry& geometry) { return geometry.kind > Geometry::Kind::Surface; }

/// In the frame that both were placed in.
struct CastHit {
  float distance = 0;
  Vec3 position;
  Vec3 normal;          ///< Out of the obstacle; against the direction if it began inside.
  bool inside = false;  ///< The two overlapped from the start.
};

/// Keeps scratch memory, so use one for each thread.
class Prober {
 public:
  explicit Prober(const HullKernels& kernels) : kernels_(&kernels) {}

  /// Two geometries that both have no volume, or no end, never do.
  bool overlap(const Placed& a, const Placed& b);

  /// Moves a convex geometry along a unit `direction` until it meets the obstacle. What it only
  /// touches at the start, and then leaves or slides along, is no hit. A ray is a sphere of no
  /// size.
  std::optional<CastHit> cast(const Placed& mover, Vec3 direction, float distance,
                              const Placed& obstacle);

  /// Like collide(), for a convex `b`. If `a` is a surface, its nearest triangle stands for it.
  Manifold nearest(const Placed& a, const Placed& b, const Reach& reach);

 private:
  std::optional<CastHit> cast_at_surface(const Surface& surface, const Geometry& mover,
                                         const Frame& start, Vec3 direction, float distance);
  Bounds bounds_in(const Geometry& geometry, const Frame& frame) const;

  const HullKernels* kernels_;
  std::vector<uint32_t> triangles_;
};

}  // namespace rubble::collision
