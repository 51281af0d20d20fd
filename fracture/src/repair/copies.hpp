// Triangles that have the same three vertices, in any order.
#pragma once

#include "solid/workpiece.hpp"

namespace rubble::cutting {

/// The sets of such triangles.
Lists find_copies(const Surface& surface);

/// A polygon that was doubled in reverse is split along other diagonals. This splits both alike, so
/// that their triangles are copies. Leaves the twins set.
void match_diagonals(Workpiece& work);

/// Removes pairs that are wound opposite ways, which keeps a closed surface closed. Returns how
/// many triangles it removed.
uint32_t cancel_opposites(Workpiece& work);

/// Keeps one triangle of each set, except where closed solids share a face. Returns how many it
/// removed.
uint32_t remove_copies(Workpiece& work);

}  // namespace rubble::cutting
