// Clears away what is too thin to be meant. A closed surface stays closed.
#pragma once

#include "solid/workpiece.hpp"

namespace rubble::cutting {

/// Rounds the vertices to floats, and removes the edges, needles, fins, cracks and crumbs that are
/// thinner than `tolerance`, in m. The vertices from `first_new_vertex` on are those of a union.
/// Leaves the twins set.
void tidy(Workpiece& work, double tolerance, uint32_t first_new_vertex);

/// The share of the area in which neighbouring triangles lie back to back. It needs the twins.
double folded_share(const Surface& surface);

}  // namespace rubble::cutting
