#pragma once

#include "pieces/shells.hpp"

namespace rubble::cutting {

/// Which shells make each piece. The caps between shells of one piece are left out.
struct Grouping {
  Lists shells;                    ///< For each piece, its main shell first.
  std::vector<uint32_t> of_shell;  ///< For each shell, its piece.
  uint32_t merged_slivers = 0;
};

/// A shell is a piece, unless it is a cavity, which joins the shell around it, or a sliver, which
/// joins a neighbour. Pieces are in the order of their sites.
Grouping group_shells(const Cut& cut, const Shells& shells);

}  // namespace rubble::cutting
