// The integer space in which the cutter decides. Its output never passes through it.
#pragma once

#include <rubble/result.hpp>
#include <span>

#include "job.hpp"
#include "solid/solid.hpp"

namespace rubble::cutting {

using GridPoint = Vector3<int64_t>;

/// No coordinate of a site or vertex is larger. That keeps `power` within 58 bits.
constexpr int64_t kGridReach = int64_t(1) << 27;

/// The only map between the mesh's space and the one in which cells are Voronoi cells.
struct Grid {
  Mat3d map, back;   ///< To the space of the sites, and from it.
  Vec3d origin;      ///< In the space of the sites.
  double step = 1;   ///< m; a power of two.
  double inset = 0;  ///< How far the surface is moved into the solid for decisions; m.

  /// Points of the cut that are closer than this are one point; m.
  double tolerance() const { return 8 * inset; }

  GridPoint snap_site(Vec3d site) const;
  GridPoint snap(Vec3d position) const { return snap_site(map * position); }
  Vec3d position_of(Vec3d point) const { return back * (origin + point * step); }
  /// Of the plane between two sites, toward the second.
  Vec3d normal_between(GridPoint a, GridPoint b) const {
    return normalized(transposed(map) * Vec3d(b - a));
  }
};

/// Sites on a grid that also covers the solid. They are distinct and in lexicographic order.
struct SnappedSites {
  Grid grid;
  std::vector<GridPoint> points;
  std::vector<uint32_t> source;  ///< Each one's index among those given.
};

/// The bounds of the solid once it is mapped.
Extent mapped_extent(const Solid& solid, const Mat3d& map);

/// Leaves out sites that are too far off to own any of the solid.
Result<SnappedSites> snap_sites(std::span<const Vec3d> sites, const Mat3d& map, const Solid& solid);

struct SnappedVertices {
  std::vector<GridPoint> points;
  std::vector<uint8_t> is_saddle;
};

/// The solid's vertices, each moved a little inward. A face that lies in a cutting plane then
/// belongs to the cell on its solid side, and leaves no fin or empty piece in the other. A saddle,
/// where no direction is inward for all its faces, stays in place.
SnappedVertices snap_vertices(const Solid& solid, const Grid& grid, const Job& job);

}  // namespace rubble::cutting
