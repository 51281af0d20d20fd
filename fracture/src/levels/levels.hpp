#pragma once

#include <rubble/collection.hpp>

#include "job.hpp"

namespace rubble::cutting {

/// Adds coarser levels until there are `count`, the pieces included. Each has about the same
/// number of times fewer chunks than the one below.
void add_levels(CollectionData& data, uint32_t count, const Job& job);

}  // namespace rubble::cutting
