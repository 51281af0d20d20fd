#include "collection/flat/pinches.hpp"

#include <map>
#include <optional>

#include "collection/lists.hpp"

namespace rubble::cutting {
namespace {

/// Two nodes at one point, such that neither way round between them is a hole.
std::optional<std::pair<uint32_t, uint32_t>> find_pinch(std::span<const RingNode> nodes,
                                                        uint32_t ring) {
  // Doubled areas, swept from the first node. Sums may wrap; their differences come out right.
  const auto swept_after = [&](uint32_t node) {
    return uint64_t(turn(nodes[ring].point, nodes[node].point, nodes[nodes[node].next].point));
  };
  uint64_t whole = 0, swept = 0;
  uint32_t node = ring;
  do whole += swept_after(node);
  while ((node = nodes[node].next) != ring);

  std::map<std::pair<int64_t, int64_t>, std::vector<std::pair<uint32_t, uint64_t>>> visits;
  do {
    auto& here = visits[{nodes[node].point.x, nodes[node].point.y}];
    for (const auto& [earlier, swept_then] : here)
      if (swept - swept_then <= whole && int64_t(whole) >= 0) return std::pair(earlier, node);
    here.emplace_back(node, swept);
    swept += swept_after(node);
  } while ((node = nodes[node].next) != ring);
  return std::nullopt;
}

}  // namespace

void gather_close_points(std::span<PlanePoint> points, double reach) {
  std::vector<uint32_t> by_x = indices_below(points.size());
  std::sort(by_x.begin(), by_x.end(),
            [&](uint32_t a, uint32_t b) { return points[a].x < points[b].x; });
  DisjointSets places(points.size());
  for (size_t i = 0; i < by_x.size(); ++i) {
    const PlanePoint point = points[by_x[i]];
    for (size_t j = i + 1; j < by_x.size() && double(points[by_x[j]].x - point.x) <= reach; ++j)
      if (double(distance_squared(point, points[by_x[j]])) <= reach * reach)
        places.join(by_x[i], by_x[j]);
  }
  for (uint32_t i = 0; i < points.size(); ++i) points[i] = points[places.root(i)];
}

std::vector<uint32_t> split_at_pinches(std::span<RingNode> nodes, uint32_t ring,
                                       std::vector<Triangle>& triangles) {
  std::vector<uint32_t> lobes{ring};
  for (size_t i = 0; i < lobes.size(); ++i) {
    while (const auto pinch = find_pinch(nodes, lobes[i])) {
      const auto [a, b] = *pinch;
      triangles.push_back({nodes[a].corner, nodes[nodes[a].next].corner, nodes[b].corner});
      triangles.push_back({nodes[b].corner, nodes[nodes[b].next].corner, nodes[a].corner});
      std::swap(nodes[a].next, nodes[b].next);
      nodes[nodes[a].next].previous = a;
      nodes[nodes[b].next].previous = b;
      lobes[i] = a;
      lobes.push_back(b);
    }
  }
  return lobes;
}

}  // namespace rubble::cutting
