// One pass of the cutter, from a sound mesh to pieces.
#pragma once

#include <rubble/fracture.hpp>

#include "job.hpp"
#include "solid/solid.hpp"

namespace rubble::cutting {

/// Pieces with flat cut faces, and their bonds, but no hulls. The mesh must need no repair. Adds to
/// the report's times and counts.
Result<CollectionData> cut_pieces(const Mesh& source, const Solid& solid,
                                  const FractureOptions& options, const Job& job,
                                  FractureReport& report);

}  // namespace rubble::cutting
