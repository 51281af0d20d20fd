#pragma once

#include <optional>
#include <rubble/collection.hpp>

#include "job.hpp"

namespace rubble::cutting {

/// Bonds the pieces wherever they touch, overlap or stand across a gap, and marks as interior each
/// triangle that lies mostly in bonds. Without a `gap`, each pair's follows from its thickness.
void find_bonds(CollectionData& data, std::optional<float> gap, const Job& job);

}  // namespace rubble::cutting
