#pragma once

#include "cut/parent.hpp"

namespace rubble::cutting {

/// The parent's part that is nearest to one site.
struct Cell {
  Vec3d site;
  /// A face's tag is its triangle in the parent, or else their count plus the cell that it faces.
  convex::Lump lump;
  std::vector<convex::HalfSpace> walls;  ///< Toward every other cell, the nearest first.
};

/// Leaves out the sites whose cells would be crumbs. Some cells may be empty.
std::vector<Cell> cells_of(const Parent& parent, std::vector<Vec3d> sites);

/// Leaves a lump alone if it does not reach out of the half-space by more than `snap`.
void trim(convex::Lump& lump, const convex::HalfSpace& space, double snap, uint32_t tag = kNone);

}  // namespace rubble::cutting
