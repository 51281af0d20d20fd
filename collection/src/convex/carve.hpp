// Takes the space of one hull out of another.
#pragma once

#include "convex/chunk.hpp"

namespace rubble::convex {

/// The parts of a chunk that lie outside a hull, less thin shavings. There may be none. `shift`
/// takes the obstacle's frame to the chunk's.
std::vector<Chunk> carve(Chunk chunk, const Polyhedron& obstacle, Vec3d shift,
                         const HullLimits& limits);

}  // namespace rubble::convex
