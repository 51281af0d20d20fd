#include "standing/grid.hpp"

#include <algorithm>

namespace rubble::standing {
namespace {

/// Nodes are welded only across a spring that has this share of the stiffest at either end.
constexpr double kStrongShare = 0.3;
/// The springs between groups must also give for those that were welded (Braess, 1995).
constexpr double kCoarseSoftening = 0.6;
/// A node starts a group if more than this share of its strong neighbours are in none.
constexpr double kFree = 0.6;

/// Returns the number of groups.
uint32_t find_groups(const Grid& grid, std::vector<uint32_t>& groups) {
  const auto each_edge = [&](const auto& visit) {
    for (uint32_t node = 0; node < grid.size(); ++node)
      for (const Grid::Edge& edge : grid.edges_of(node)) {
        visit(node, edge.lower, edge.stiffness.total);
        visit(edge.lower, node, edge.stiffness.total);
      }
  };
  std::vector<double> stiffest(grid.size());
  std::vector<uint32_t> closest(grid.size(), kNoNode);
  each_edge([&](uint32_t node, uint32_t other, double stiffness) {
    if (stiffness <= stiffest[node]) return;
    stiffest[node] = stiffness;
    closest[node] = other;
  });
  const Buckets strong(grid.size(), [&](const auto& add) {
    each_edge([&](uint32_t node, uint32_t other, double stiffness) {
      if (stiffness >= kStrongShare * std::max(stiffest[node], stiffest[other])) add(node, other);
    });
  });

  groups.assign(grid.size(), kNoNode);
  uint32_t count = 0;
  const auto is_free = [&](uint32_t node) { return groups[node] == kNoNode; };
  for (uint32_t node = 0; node < grid.size(); ++node) {
    if (!is_free(node)) continue;
    const auto free = size_t(std::ranges::count_if(strong[node], is_free));
    if (double(free) <= kFree * double(strong[node].size())) continue;
    for (const uint32_t other : strong[node])
      if (is_free(other)) groups[other] = count;
    groups[node] = count++;
  }
  for (uint32_t node = 0; node < grid.size(); ++node) {
    if (!is_free(node) || closest[node] == kNoNode) continue;
    if (is_free(closest[node])) groups[closest[node]] = count++;
    groups[node] = groups[closest[node]];
  }
  return count;
}

}  // namespace

void Grid::apply(std::span<const Screw> motions, std::span<Screw> loads) const {
  for (uint32_t node = 0; node < size(); ++node) {
    const Screw motion = motions[node];
    Screw sum;
    for (const Edge& edge : edges_of(node)) {
      const Screw load = edge.stiffness * (motion - motions[edge.lower]);
      sum += load;
      loads[edge.lower] -= load;
    }
    loads[node] = sum;
  }
  for (const Footing& footing : footings)
    loads[footing.node] += footing.stiffness * motions[footing.node];
}

std::vector<Block> Grid::diagonal() const {
  std::vector<Stiffness> sums(size());
  for (uint32_t node = 0; node < size(); ++node)
    for (const Edge& edge : edges_of(node)) {
      sums[node] += edge.stiffness;
      sums[edge.lower] += edge.stiffness;
    }
  std::vector<Block> blocks;
  blocks.reserve(size());
  for (const Stiffness& sum : sums) blocks.push_back(Block::of(sum));
  for (const Footing& footing : footings) blocks[footing.node] += footing.stiffness;
  return blocks;
}

Grid Grid::coarsened(std::vector<uint32_t>& groups) const {
  const uint32_t count = find_groups(*this, groups);
  std::vector<uint32_t> lower_groups(edges.size());
  const Buckets crossing(count, [&](const auto& add) {
    for (uint32_t node = 0; node < size(); ++node)
      for (uint32_t edge = starts[node]; edge < starts[node + 1]; ++edge) {
        const uint32_t a = groups[node], b = groups[edges[edge].lower];
        lower_groups[edge] = std::min(a, b);
        if (a != b) add(std::max(a, b), edge);
      }
  });

  Grid coarse;
  std::vector<uint32_t> places(count, kNoNode);  // Of the latest row that names each group.
  for (uint32_t group = 0; group < count; ++group) {
    for (const uint32_t edge : crossing[group]) {
      uint32_t& place = places[lower_groups[edge]];
      if (place == kNoNode || place < coarse.starts.back()) {
        place = uint32_t(coarse.edges.size());
        coarse.edges.push_back({lower_groups[edge], {}});
      }
      coarse.edges[place].stiffness += edges[edge].stiffness * kCoarseSoftening;
    }
    coarse.starts.push_back(uint32_t(coarse.edges.size()));
  }
  places.assign(count, kNoNode);
  for (const Footing& footing : footings) {
    const uint32_t group = groups[footing.node];
    if (group == kNoNode) continue;
    if (places[group] == kNoNode) {
      places[group] = uint32_t(coarse.footings.size());
      coarse.footings.push_back({group, {}});
    }
    coarse.footings[places[group]].stiffness += footing.stiffness;
  }
  return coarse;
}

}  // namespace rubble::standing
