#pragma once

#include "job.hpp"
#include "solid/solid.hpp"

namespace rubble::cutting {

/// `count` points inside the solid whose Voronoi cells hold much the same volume of it. None if
/// it has no inside.
std::vector<Vec3d> spread_sites(const Solid& solid, uint32_t count, uint64_t seed, const Job& job);

}  // namespace rubble::cutting
