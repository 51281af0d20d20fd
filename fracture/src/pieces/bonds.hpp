#pragma once

#include "pieces/grouping.hpp"

namespace rubble::cutting {

/// One for each pair of pieces that share a face, in the order of their pieces.
std::vector<Bond> make_bonds(const Cut& cut, const Shells& shells, const Grouping& grouping);

}  // namespace rubble::cutting
