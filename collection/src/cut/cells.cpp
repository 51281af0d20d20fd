#include "cut/cells.hpp"

namespace rubble::cutting {
namespace {

/// A cell is a crumb below this share of the volume of a typical small one.
constexpr double kCrumb = 0.05;

Cell cell_of(const Parent& parent, const convex::Lump& whole, std::span<const Vec3d> sites,
             uint32_t own) {
  std::vector<std::pair<double, uint32_t>> others;
  for (uint32_t other = 0; other < sites.size(); ++other)
    if (other != own) others.emplace_back(length_squared(sites[other] - sites[own]), other);
  std::sort(others.begin(), others.end());

  Cell cell{sites[own], whole, {}};
  for (const auto& [distance, other] : others) {
    cell.walls.push_back(convex::HalfSpace::through((sites[own] + sites[other]) / 2,
                                                    normalized(sites[other] - sites[own])));
    trim(cell.lump, cell.walls.back(), parent.tolerance(), parent.piece.triangles.count + other);
  }
  return cell;
}

}  // namespace

void trim(convex::Lump& lump, const convex::HalfSpace& space, double snap, uint32_t tag) {
  const std::span<const Vec3> vertices = lump.vertices();
  if (std::any_of(vertices.begin(), vertices.end(),
                  [&](Vec3 vertex) { return space.height(Vec3d(vertex)) > snap; }))
    lump = lump.clipped(space, snap, tag);
}

std::vector<Cell> cells_of(const Parent& parent, std::vector<Vec3d> sites) {
  const convex::Lump whole(parent.solid);
  double least = 0;
  // Without a site, the cells around it only grow, so the second round is the last.
  while (sites.size() > 1) {
    std::vector<Cell> cells;
    std::vector<double> volumes;
    for (uint32_t i = 0; i < sites.size(); ++i)
      volumes.push_back(cells.emplace_back(cell_of(parent, whole, sites, i)).lump.volume());
    if (least > 0) return cells;

    std::vector<double> sorted = volumes;
    std::erase_if(sorted, [](double volume) { return volume <= 0; });
    if (sorted.empty()) break;
    std::sort(sorted.begin(), sorted.end());
    least = kCrumb * sorted[sorted.size() / 6];
    // An empty cell takes nothing from the others, and so needs no second round.
    if (sorted[0] >= least) return cells;
    sites.clear();
    for (size_t i = 0; i < cells.size(); ++i)
      if (volumes[i] >= least) sites.push_back(cells[i].site);
  }
  return {};
}

}  // namespace rubble::cutting
