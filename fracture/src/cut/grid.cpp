#include "cut/grid.hpp"

#include <tuple>

#include "solid/outward.hpp"

namespace rubble::cutting {
namespace {

// How many times the solid's size the grid may span. That leaves the solid 17 bits.
constexpr double kGreatestSpan = 1024;

std::vector<uint32_t> sites_in_reach(std::span<const Vec3d> sites, const Extent& box) {
  double reach = Extent::kFar;  // Squared; every point of the box has a site within it.
  for (const Vec3d site : sites)
    reach = std::min(reach, length_squared(max(abs(site - box.low), abs(site - box.high))));
  std::vector<uint32_t> kept;
  for (uint32_t i = 0; i < sites.size(); ++i)
    if (length_squared(sites[i] - min(max(sites[i], box.low), box.high)) <= reach)
      kept.push_back(i);
  return kept;
}

Grid grid_over(const Extent& extent, const Mat3d& map, const Solid& solid) {
  int exponent = 0;
  std::frexp(largest(extent.size()) * 1.01, &exponent);
  const double step = std::ldexp(1.0, exponent) / double(2 * kGridReach);
  // A few times the rounding of the mesh's floats, yet far less than its thickness.
  const double magnitude = largest(max(abs(solid.extent.low), abs(solid.extent.high)));
  const double inset = std::min(0x1p-22 * magnitude, 0x1p-14 * solid.thickness);
  const Mat3d back = inverse(map);
  const double stretch = std::max({length(back.x), length(back.y), length(back.z)});
  Grid grid{.map = map, .back = back, .step = step, .inset = std::max(inset, 2 * step * stretch)};
  grid.origin = extent.center();
  for (int axis = 0; axis < 3; ++axis)
    grid.origin[axis] = std::floor(grid.origin[axis] / step) * step;
  return grid;
}

}  // namespace

GridPoint Grid::snap_site(Vec3d site) const {
  // Shifted to be positive, where conversion rounds down.
  const Vec3d shift = Vec3d{1, 1, 1} * (2 * kGridReach + 0.5);
  return GridPoint((site - origin) * (1 / step) + shift) - GridPoint(shift);
}

Extent mapped_extent(const Solid& solid, const Mat3d& map) {
  Extent extent;
  for (const Vec3d position : solid.positions) extent.add(map * position);
  return extent;
}

Result<SnappedSites> snap_sites(std::span<const Vec3d> sites, const Mat3d& map,
                                const Solid& solid) {
  Extent extent = mapped_extent(solid, map);
  std::vector<uint32_t> kept = sites_in_reach(sites, extent);
  if (kept.size() == 1) return SnappedSites{grid_over(extent, map, solid), {GridPoint{}}, kept};
  for (const uint32_t i : kept) {
    extent.add(sites[i]);
    if (largest(extent.size()) > kGreatestSpan * largest(solid.extent.size()))
      return Error{"site " + std::to_string(i + 1) + ", at " + to_text(sites[i]) +
                   ", is too far from the mesh, which spans " + to_text(solid.extent.low) + " to " +
                   to_text(solid.extent.high)};
  }

  SnappedSites snapped{grid_over(extent, map, solid)};
  std::vector<std::tuple<int64_t, int64_t, int64_t, uint32_t>> sorted;
  for (const uint32_t i : kept) {
    const GridPoint point = snapped.grid.snap_site(sites[i]);
    sorted.emplace_back(point.x, point.y, point.z, i);
  }
  std::sort(sorted.begin(), sorted.end());
  for (const auto& [x, y, z, source] : sorted) {
    if (!snapped.points.empty() && snapped.points.back() == GridPoint{x, y, z}) continue;
    snapped.points.push_back({x, y, z});
    snapped.source.push_back(source);
  }
  return snapped;
}

SnappedVertices snap_vertices(const Solid& solid, const Grid& grid, const Job& job) {
  const std::vector<Vec3d> outward = outward_at_vertices(solid, 0);
  SnappedVertices snapped{std::vector<GridPoint>(outward.size()),
                          std::vector<uint8_t>(outward.size())};
  job.for_each(outward.size(), 4096, [&](uint32_t v, int) {
    snapped.points[v] = grid.snap(solid.positions[v] - outward[v] * grid.inset);
    snapped.is_saddle[v] = outward[v] == Vec3d{};
  });
  return snapped;
}

}  // namespace rubble::cutting
