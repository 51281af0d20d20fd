#pragma once

#include "collection/faces.hpp"

namespace rubble::cutting {

/// One of a bond's pieces, which may have been cut.
struct BondSide {
  const Faces& faces;  ///< Its old surface, as its fragments now have it.
  double volume;
  std::span<const uint32_t> fragments;
};

/// The bonds that take the place of one, between the fragments, which are among `pieces`. Their
/// areas add up to its own.
std::vector<Bond> divide_bond(const Bond& bond, const BondSide& first, const BondSide& second,
                              std::span<const Piece> pieces);

}  // namespace rubble::cutting
