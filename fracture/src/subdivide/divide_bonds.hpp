#pragma once

#include "collection/origins.hpp"
#include "job.hpp"

namespace rubble::cutting {

/// For each of the old bonds, those that take its place between the new pieces. Their areas add up
/// to its own. Of the origins it reads those of pieces and triangles.
std::vector<std::vector<Bond>> divide_bonds(const CollectionData& before,
                                            const CollectionData& after, const Origins& origins,
                                            const Job& job);

}  // namespace rubble::cutting
