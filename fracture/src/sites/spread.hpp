#pragma once

#include "sites/sampler.hpp"

namespace rubble::cutting {

/// How many samples it takes to spread some sites.
uint32_t samples_for(uint32_t sites);

/// `count` points inside the solid whose Voronoi cells hold much the same number of the samples.
/// The cells and the points are in the space to which `map` takes the samples.
std::vector<Vec3d> spread_sites(const Sampler& sampler, std::vector<Vec3d> samples,
                                const Mat3d& map, uint32_t count, Random& random, const Job& job);

}  // namespace rubble::cutting
