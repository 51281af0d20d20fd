// Exact arithmetic on grid points.
//
// Ties are broken by simulation of simplicity (Edelsbrunner and Mücke, 1990): each site's power
// has an infinitesimal added, and a site's dwarfs those of all sites before it. The Delaunay
// triangulation breaks its ties in the same way, so the two always agree.
#pragma once

#include <array>

#include "cut/grid.hpp"

namespace rubble::cutting {

/// Orders sites as their distance from the point does.
inline int64_t power(GridPoint site, GridPoint point) { return dot(site, site - point * 2); }

/// A line in a triangle's barycentric coordinates, as its value at each corner. One that is a
/// cell's border has the neighbour's power less the cell's, so it is positive inside the cell.
struct Line {
  GridPoint values;
  uint32_t neighbour = kNone;  ///< kNone for an edge of the triangle.
};

/// Whether the point where `a` turns left into `b` is on the positive side of `border`. All three
/// lines are those of `cell`.
bool is_inside(const Line& a, const Line& b, const Line& border, uint32_t cell);

/// The barycentric coordinates of the point where `a` turns left into `b`.
Vec3d meeting_point(const Line& a, const Line& b);

/// The point that is equally far from four sites, which are not in a plane.
Vec3d circumcenter(const std::array<GridPoint, 4>& sites);

}  // namespace rubble::cutting
