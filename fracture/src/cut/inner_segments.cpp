// Finds the stretches of Voronoi edges that are inside the solid, by counting crossings alone.
#include "cut/exact.hpp"
#include "cut/stages.hpp"

namespace rubble::cutting {
namespace {

/// The surface's winding number about each Voronoi vertex, flooded inward from far outside.
std::vector<int> windings_of(const Draft& draft) {
  const std::vector<Voronoi::Edge>& edges = draft.voronoi.edges;
  std::vector<int> gains(edges.size());
  for (const Draft::Crossing& crossing : draft.crossings)
    gains[crossing.edge] += crossing.leaves ? -1 : 1;

  // End 2e is where edge e starts, and 2e + 1 where it stops.
  const auto outside = uint32_t(draft.voronoi.vertices.size());
  const auto vertex_at = [&](uint32_t end) {
    return std::min(outside, end % 2 ? edges[end / 2].to : edges[end / 2].from);
  };
  const Lists ends = group_by(outside + 1, 2 * edges.size(), vertex_at);
  constexpr int kUnknown = std::numeric_limits<int>::min();
  std::vector<int> windings(outside + 1, kUnknown);
  windings[outside] = 0;
  for (std::vector<uint32_t> open{outside}; !open.empty();) {
    const uint32_t vertex = open.back();
    open.pop_back();
    for (const uint32_t end : ends[vertex]) {
      const uint32_t other = vertex_at(end ^ 1);
      if (windings[other] != kUnknown) continue;
      windings[other] = windings[vertex] + (end % 2 ? -gains[end / 2] : gains[end / 2]);
      open.push_back(other);
    }
  }
  return windings;
}

class Stretches {
 public:
  Stretches(Draft& draft, Cut& cut)
      : draft_(draft), cut_(cut), windings_(windings_of(draft)), points_(windings_.size(), kNone) {}

  /// Pairing the n-th way in with the n-th way out closes every loop, even if rounding has put
  /// crossings out of order or the surface passes through itself.
  void add(const Voronoi::Edge& edge, std::span<const uint32_t> crossings) {
    ways_in_.clear();
    ways_out_.clear();
    add_end(edge.from, ways_in_, ways_out_);
    add_end(edge.to, ways_out_, ways_in_);
    for (const uint32_t index : crossings) {
      const Draft::Crossing& crossing = draft_.crossings[index];
      (crossing.leaves ? ways_out_ : ways_in_).emplace_back(0, crossing.point);
    }
    assert(ways_in_.size() == ways_out_.size());
    if (ways_in_.empty()) return;
    if (!crossings.empty() || ways_in_.size() > 1) sort_along(edge);

    const auto [a, b, c] = edge.sites;
    const Voronoi& voronoi = draft_.voronoi;
    for (size_t i = 0; i < ways_in_.size(); ++i) {
      const uint32_t from = ways_in_[i].second, to = ways_out_[i].second;
      draft_.segments.push_back({voronoi.face_between(a, b), from, to});
      draft_.segments.push_back({voronoi.face_between(b, c), from, to});
      draft_.segments.push_back({voronoi.face_between(a, c), to, from});
    }
  }

 private:
  using Ways = std::vector<std::pair<double, uint32_t>>;  // Grid steps along the edge, and point.

  void add_end(uint32_t vertex, Ways& if_inside, Ways& if_inside_out) {
    if (vertex == kNone || windings_[vertex] == 0) return;
    if (points_[vertex] == kNone) {
      const auto [a, b, c, d] = draft_.voronoi.vertices[vertex];
      const std::vector<GridPoint>& sites = draft_.voronoi.sites;
      const Vec3d center = circumcenter({sites[a], sites[b], sites[c], sites[d]});
      points_[vertex] = uint32_t(cut_.points.size());
      draft_.grid_points.push_back(center);
      cut_.points.push_back(draft_.grid.position_of(center));
    }
    for (int i = 0; i < std::abs(windings_[vertex]); ++i)
      (windings_[vertex] > 0 ? if_inside : if_inside_out).emplace_back(0, points_[vertex]);
  }

  void sort_along(const Voronoi::Edge& edge) {
    const auto site = [&](int k) { return draft_.voronoi.sites[edge.sites[k]]; };
    const Vec3d direction = normalized(Vec3d(cross(site(1) - site(0), site(2) - site(0))));
    for (Ways* ways : {&ways_in_, &ways_out_}) {
      for (auto& [distance, point] : *ways) distance = dot(direction, draft_.grid_points[point]);
      std::sort(ways->begin(), ways->end());
    }
    const double slack = 16 * cut_.tolerance / draft_.grid.step;
    for (size_t i = 0; i < ways_in_.size() && !cut_.overlap; ++i)
      if (ways_in_[i].first > ways_out_[i].first + slack ||
          (i > 0 && ways_out_[i - 1].first > ways_in_[i].first + slack))
        cut_.overlap = cut_.points[ways_in_[i].second];
  }

  Draft& draft_;
  Cut& cut_;
  std::vector<int> windings_;
  std::vector<uint32_t> points_;  // For each Voronoi vertex.
  Ways ways_in_, ways_out_;
};

}  // namespace

void add_inner_segments(Draft& draft, Cut& cut) {
  const std::vector<Voronoi::Edge>& edges = draft.voronoi.edges;
  const Lists crossings = group_by(edges.size(), draft.crossings.size(),
                                   [&](uint32_t i) { return draft.crossings[i].edge; });
  draft.segments.reserve(draft.segments.size() + 3 * (edges.size() + draft.crossings.size()));
  Stretches stretches(draft, cut);
  for (uint32_t edge = 0; edge < edges.size(); ++edge) stretches.add(edges[edge], crossings[edge]);
}

}  // namespace rubble::cutting
