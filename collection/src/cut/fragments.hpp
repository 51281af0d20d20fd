#pragma once

#include "collection/mass.hpp"
#include "cut/cells.hpp"

namespace rubble::cutting {

/// A new piece: a connected part of a cell.
struct Fragment {
  uint32_t cell = 0;
  std::vector<Vec3d> points;  ///< Of the whole cell. No two are the same.
  std::vector<Triangle> triangles;
  std::vector<uint32_t> tags;  ///< For each triangle: see Cell::lump. Equal ones are together.
  MassProperties mass;

  convex::Corners corners(size_t triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return {points[a], points[b], points[c]};
  }
};

std::vector<Fragment> fragments_of(const Parent& parent, std::span<const Cell> cells);

/// The points of a fragment's hulls, from `origin`: what it has of its parent's, so that they
/// overlap nothing that those did not. None if it is flat.
std::vector<std::vector<Vec3>> hulls_of(const Parent& parent, const Cell& cell,
                                        const Fragment& fragment, Vec3d origin);

}  // namespace rubble::cutting
