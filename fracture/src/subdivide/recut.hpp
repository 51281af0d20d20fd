// Patterns and calls that cut pieces which were cut before.
#pragma once

#include <rubble/fracture.hpp>

#include "job.hpp"
#include "solid/solid.hpp"

namespace rubble::cutting {

/// As cut_pieces(), along each plane in turn.
Result<CollectionData> cut_along(const patterns::Planes& pattern, const Mesh& mesh,
                                 const Solid& solid, const FractureOptions& options, const Job& job,
                                 FractureReport& report);

/// The stages that turn a sound mesh into finished pieces.
using Stages = Result<CollectionData> (*)(const Mesh&, const Solid&, const FractureOptions&,
                                          const Job&, FractureReport&);

/// Runs the stages on each chosen piece. The old pieces become the chunks of a new level.
Result<CollectionData> cut_again(const Collection& collection, std::span<const uint32_t> chosen,
                                 Stages stages, const FractureOptions& options, const Job& job,
                                 FractureReport& report);

}  // namespace rubble::cutting
