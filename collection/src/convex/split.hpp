// Splits a concave solid with planes until its hulls fit.
#pragma once

#include "convex/chunk.hpp"
#include "convex/distance.hpp"

namespace rubble::convex {

/// Whether a chunk's hull is within the stand-off of the solid.
bool fits(const Chunk& chunk, const SolidDistance& solid, const HullLimits& limits);

/// The chunk's parts, at least one, whose hulls are within the limit of `solid`.
std::vector<Chunk> split_to_fit(Chunk chunk, const SolidDistance& solid, const HullLimits& limits);

}  // namespace rubble::convex
