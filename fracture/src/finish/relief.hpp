#pragma once

#include <rubble/fracture.hpp>

#include "finish/cracks.hpp"
#include "job.hpp"

namespace rubble::cutting {

/// How far each place moves: by one field of noise with bumps a few times `spacing` apart, which
/// fades to nothing at every triangle that is in no crack.
std::vector<Vec3d> relief_of(const CollectionData& data, const std::vector<Crack>& cracks,
                             const Places& places, double spacing, const FractureOptions& options,
                             const Job& job);

}  // namespace rubble::cutting
