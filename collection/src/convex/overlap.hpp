#pragma once

#include <optional>

#include "convex/geometry.hpp"

namespace rubble::convex {

/// The shortest move of the second hull that takes it out of the first.
struct Overlap {
  double depth;
  Vec3d direction;
};

/// None unless it is deeper than `allowed`. `shift` takes b's frame to a's.
std::optional<Overlap> overlap_of(const Polyhedron& a, const Polyhedron& b, Vec3d shift,
                                  double allowed);

}  // namespace rubble::convex
