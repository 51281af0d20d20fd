#pragma once

#include "pieces/shells.hpp"

namespace rubble::cutting {

/// Which shells make each piece. The caps between shells of one piece are left out.
struct Grouping {
  Lists shells;                    ///< For each piece, its main shell first.
  std::vector<uint32_t> of_shell;  ///< For each shell, its piece.
  uint32_t merged_slivers = 0;
  /// The pieces before any merged to meet the count, and that count with what separate parts force.
  uint32_t found = 0, due = 0;
};

struct GroupingRules {
  std::span<const uint32_t> labels{};  ///< For each site, if any: cells with one label merge.
  /// A chip of the surface is a sliver below this share of both its neighbour and the mean cell.
  double sliver_share = 1e-4;
  uint32_t pieces = 0;  ///< How many to aim for, or 0 for any number.
  uint32_t spare = 0;   ///< How many more may stay.
};

/// A shell is a piece, unless it is a cavity, which joins the shell around it, or a sliver, which
/// joins a neighbour, as do the least of the islands while there are too many. Pieces are in the
/// order of their sites.
Grouping group_shells(const Cut& cut, const Shells& shells, const GroupingRules& rules);

}  // namespace rubble::cutting
