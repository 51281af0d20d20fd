#pragma once

#include "cut/fragments.hpp"

namespace rubble::cutting {

/// The bonds that hold the fragments together as one, in the collection's frame. The fragments'
/// ids follow the collection's present ones.
std::vector<Bond> inner_bonds(const Parent& parent, std::span<const Cell> cells,
                              std::span<const Fragment> fragments);

}  // namespace rubble::cutting
