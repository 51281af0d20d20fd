#pragma once

#include "pieces/grouping.hpp"

namespace rubble::cutting {

/// Gives each piece one convex hull. An error if a piece is too thin to have one.
Result<void> add_hulls(const Cut& cut, const Shells& shells, const Grouping& grouping,
                       CollectionData& data, const Job& job);

}  // namespace rubble::cutting
