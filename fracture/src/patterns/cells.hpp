// What each pattern asks of the cutter.
#pragma once

#include <rubble/fracture.hpp>

#include "job.hpp"
#include "solid/solid.hpp"

namespace rubble::cutting {

/// Voronoi cells in a space of their own.
struct Cells {
  std::vector<Vec3d> sites;
  Mat3d map = Mat3d::identity();   ///< From the mesh's space to that of the sites.
  std::vector<uint32_t> labels{};  ///< Empty, or one for each site and below their number. Cells
                                   ///< with one label merge.
};

/// Checks what can be checked without the mesh.
Result<void> validate_pattern(const FractureOptions& options);

/// Whether the number of pieces asked for decides their size.
bool follows_count(const Pattern& pattern);
/// Whether its cells are laid out in rows or rings, whatever the solid's shape.
bool is_regular(const Pattern& pattern);

/// About `count` cells, not counting those that merge. A regular pattern spreads them over the
/// solid's bounds, so some may miss it.
Result<Cells> plan_cells(const Solid& solid, const Pattern& pattern, double count, uint64_t seed,
                         const Job& job);

}  // namespace rubble::cutting
