#include "cut/cut.hpp"

#include "cut/stages.hpp"

namespace rubble::cutting {

Result<Cut> cut_solid(const Solid& solid, std::span<const Vec3d> sites, const Mat3d& map,
                      const Job& job) {
  Result<SnappedSites> snapped = snap_sites(sites, map, solid);
  if (!snapped) return snapped.error();
  Draft draft{snapped->grid, make_voronoi(std::move(snapped->points))};
  Cut cut{.cell_sites = std::move(snapped->source), .tolerance = draft.grid.tolerance()};
  job.report("cut", 0.15f);
  divide_surface(solid, draft, cut, job);
  job.report("cut", 0.4f);
  add_inner_segments(draft, cut);
  collapse_short_edges(draft, cut);
  make_caps(draft, cut, job);
  return cut;
}

}  // namespace rubble::cutting
