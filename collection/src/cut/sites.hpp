#pragma once

#include "collection/cut_piece.hpp"
#include "cut/parent.hpp"

namespace rubble::cutting {

/// Voronoi sites that are closest together at the hit. In a plate they lie on spokes and rings.
std::vector<Vec3d> sites_around(const Parent& parent, const CutOptions& options);

}  // namespace rubble::cutting
