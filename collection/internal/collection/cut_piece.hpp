// Cuts one piece of a collection further, by clipping it with planes. It needs no exact arithmetic,
// so a game can do it.
#pragma once

#include <optional>
#include <rubble/collection.hpp>
#include <span>
#include <vector>

namespace rubble {

struct CutOptions {
  Vec3 point;           ///< Of the hit, in the collection's frame.
  float grain = 0;      ///< m; about the size of the cells at that point. Above 0.
  uint32_t pieces = 0;  ///< The most cells. A concave piece may have several fragments in one.
  uint64_t seed = 0;
};

struct GrownCollection {
  /// All that there was, unchanged, and then the fragments and their bonds.
  Collection collection;
  /// For each new bond, the old one that it is a part of; UINT32_MAX if it joins two fragments.
  std::vector<uint32_t> bond_origins;
};

/// The fragments are bonded into one whole, have the piece's volume and chunks, and share out those
/// of its bonds that are listed. None if it is too small to cut, or its surface does not enclose
/// its volume.
std::optional<GrownCollection> cut_piece(const Collection& collection, uint32_t piece,
                                         std::span<const uint32_t> bonds,
                                         const CutOptions& options);

}  // namespace rubble
