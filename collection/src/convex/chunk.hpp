#pragma once

#include <optional>

#include "collection/mass.hpp"
#include "convex/lump.hpp"
#include "convex/overlap.hpp"

namespace rubble::convex {

/// A part of a solid, and its hull.
struct Chunk {
  Lump lump;
  Polyhedron hull;
  Bounds bounds;  ///< Of the hull.

  Chunk(Lump part, Polyhedron around)
      : lump(std::move(part)), hull(std::move(around)), bounds(bounds_of(hull.vertices)) {}

  double hull_volume() const { return mass_properties(hull).volume; }

  /// None if nothing with a thickness is in the half-space.
  std::optional<Chunk> clipped(const HalfSpace& space, const HullLimits& limits) const {
    Lump part = lump.clipped(space, limits.overlap / 4);
    std::optional<Polyhedron> around = convex_hull(part.vertices(), limits.vertices);
    if (!around) return std::nullopt;
    return Chunk(std::move(part), std::move(*around));
  }
};

/// Whether their hulls overlap by more than the limit. `shift` takes b's frame to a's.
inline bool overlap(const Chunk& a, const Chunk& b, Vec3d shift, const HullLimits& limits) {
  return a.bounds.overlaps(moved(b.bounds, shift)) &&
         overlap_of(a.hull, b.hull, shift, limits.overlap);
}

}  // namespace rubble::convex
