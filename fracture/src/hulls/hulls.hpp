#pragma once

#include <rubble/fracture.hpp>

#include "job.hpp"

namespace rubble::cutting {

/// Gives each piece its collision hulls, in place of any that it had.
Result<void> add_hulls(CollectionData& data, const FractureOptions& options, const Job& job);

}  // namespace rubble::cutting
