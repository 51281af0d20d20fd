// Caps for the holes in a surface.
#pragma once

#include "solid/surface.hpp"

namespace rubble::cutting {

struct Caps {
  std::vector<Triangle> triangles;  ///< Of the open corners at whose vertices they stand.
  uint32_t holes = 0;
};

/// Caps that close some triangles, whose twins must be set. Holes that lie in one plane are capped
/// together, so the open end of a pipe with a thick wall gets a ring. `tolerance` is the height
/// below which a triangle is best avoided.
Caps find_caps(const Surface& surface, std::span<const uint32_t> triangles, double tolerance);

}  // namespace rubble::cutting
