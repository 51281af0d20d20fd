#pragma once

#include <rubble/fracture.hpp>

#include "job.hpp"

namespace rubble::cutting {

/// Makes a piece of each of a valid mesh's parts, repaired on its own, and bonds them. There are no
/// hulls yet. Adds to the report.
Result<CollectionData> assemble(const Mesh& mesh, const patterns::Parts& pattern,
                                const FractureOptions& options, const Job& job,
                                FractureReport& report);

}  // namespace rubble::cutting
