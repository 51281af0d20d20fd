#pragma once

#include <rubble/fracture.hpp>

#include "job.hpp"

namespace rubble::cutting {

Result<void> validate_hull_options(const FractureOptions& options);

/// Gives each piece its collision hulls, in place of any that it had. Only the options can fail.
Result<void> add_hulls(CollectionData& data, const FractureOptions& options, const Job& job);

}  // namespace rubble::cutting
