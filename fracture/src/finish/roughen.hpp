// Rough cut faces, as the last stage: hulls and bonds stay those of the flat cut.
#pragma once

#include <rubble/fracture.hpp>

#include "job.hpp"

namespace rubble::cutting {

Result<void> validate_roughness(float roughness);

/// Gives relief to each flat cut face that two pieces share. Every other face stays where it
/// is. Masses follow the new shapes. There must be no extras for vertices or triangles.
void roughen(CollectionData& data, const FractureOptions& options, const Job& job);

}  // namespace rubble::cutting
