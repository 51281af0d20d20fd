#include "cut/voronoi.hpp"

#include "cut/exact.hpp"
#include "delaunay.hpp"

namespace rubble::cutting {
namespace {

/// Four guards come after the sites and surround them, so that even one site has tetrahedra. They
/// are too far off to be nearest to any point of the grid.
std::vector<Tetrahedron> guarded_delaunay(std::span<const GridPoint> sites) {
  constexpr auto kFar = double(4 * kGridReach);
  std::vector<std::array<double, 3>> points;
  points.reserve(sites.size() + 4);
  for (const GridPoint site : sites)
    points.push_back({double(site.x), double(site.y), double(site.z)});
  for (const double x : {-kFar, kFar})
    for (const double y : {-kFar, kFar}) points.push_back({x, y, x * y / kFar});
  return delaunay(points);
}

void add_faces(Voronoi& voronoi, std::span<const Tetrahedron> tetrahedra) {
  const auto count = uint32_t(voronoi.sites.size());
  const Lists uses = group_by(count + 4, 4 * tetrahedra.size(),
                              [&](uint32_t use) { return tetrahedra[use / 4].points[use % 4]; });
  std::vector<uint32_t> seen_from(count + 4, kNone);
  for (uint32_t site = 0; site < count; ++site) {
    seen_from[site] = site;
    for (const uint32_t use : uses[site])
      for (const uint32_t other : tetrahedra[use / 4].points)
        if (std::exchange(seen_from[other], site) != site && other < count)
          voronoi.neighbours.items.push_back(other);
    voronoi.neighbours.end_list();
    const std::span<uint32_t> neighbours = voronoi.neighbours[site];
    std::sort(neighbours.begin(), neighbours.end());
    voronoi.first_face.push_back(uint32_t(voronoi.faces.size()));
    for (const uint32_t other : neighbours)
      if (other > site) voronoi.faces.push_back({site, other});
  }
  voronoi.first_face.push_back(uint32_t(voronoi.faces.size()));
}

/// Edges whose ends are still tetrahedra. Each is found from the one that it points to.
std::vector<Voronoi::Edge> edges_of(std::span<const Tetrahedron> tetrahedra, size_t site_count) {
  // The triangle opposite each point, anticlockwise seen from that point.
  constexpr int kOpposite[4][3] = {{1, 3, 2}, {0, 2, 3}, {0, 3, 1}, {0, 1, 2}};
  std::vector<Voronoi::Edge> edges;
  edges.reserve(2 * tetrahedra.size());
  for (uint32_t t = 0; t < tetrahedra.size(); ++t) {
    const auto& points = tetrahedra[t].points;
    for (int k = 0; k < 4; ++k) {
      const uint32_t a = points[kOpposite[k][0]], b = points[kOpposite[k][1]],
                     c = points[kOpposite[k][2]];
      const uint32_t low = std::min({a, b, c}), high = std::max({a, b, c});
      if (int(a < b) + int(b < c) + int(c < a) == 2 && high < site_count)
        edges.push_back({{low, a + b + c - low - high, high}, tetrahedra[t].neighbours[k], t});
    }
  }
  return edges;
}

void add_edges(Voronoi& voronoi, std::span<const Tetrahedron> tetrahedra) {
  const std::vector<Voronoi::Edge> edges = edges_of(tetrahedra, voronoi.sites.size());
  Partition leader{.count = uint32_t(voronoi.faces.size())};
  leader.set_of.reserve(edges.size());
  for (const Voronoi::Edge& edge : edges)
    leader.set_of.push_back(voronoi.face_between(edge.sites[0], edge.sites[1]));
  Lists by_face = leader.members();
  for (uint32_t face = 0; face < by_face.size(); ++face)
    std::sort(by_face[face].begin(), by_face[face].end(),
              [&](uint32_t a, uint32_t b) { return edges[a].sites[2] < edges[b].sites[2]; });

  // Vertices are numbered as they are met, so nothing depends on the order of the tetrahedra.
  std::vector<uint32_t> numbers(tetrahedra.size(), kNone);
  const auto vertex_of = [&](uint32_t t) {
    if (numbers[t] != kNone) return numbers[t];
    std::array<uint32_t, 4> sites = tetrahedra[t].points;
    std::sort(sites.begin(), sites.end());
    if (sites[3] >= voronoi.sites.size()) return kNone;
    voronoi.vertices.push_back(sites);
    return numbers[t] = uint32_t(voronoi.vertices.size() - 1);
  };
  voronoi.edges.reserve(edges.size());
  for (const uint32_t i : by_face.items)
    voronoi.edges.push_back({edges[i].sites, vertex_of(edges[i].from), vertex_of(edges[i].to)});
  voronoi.first_edge = std::move(by_face.starts);
}

}  // namespace

uint32_t Voronoi::face_between(uint32_t low, uint32_t high) const {
  const auto* found =
      std::partition_point(faces.data() + first_face[low], faces.data() + first_face[low + 1],
                           [high](const auto& face) { return face[1] < high; });
  assert((*found == std::array{low, high}));
  return uint32_t(found - faces.data());
}

uint32_t Voronoi::edge_between(const std::array<uint32_t, 3>& ascending) const {
  const uint32_t face = face_between(ascending[0], ascending[1]);
  const Edge* found =
      std::partition_point(edges.data() + first_edge[face], edges.data() + first_edge[face + 1],
                           [&](const Edge& edge) { return edge.sites[2] < ascending[2]; });
  assert(found->sites == ascending);
  return uint32_t(found - edges.data());
}

uint32_t Voronoi::nearest_site(GridPoint point, uint32_t start) const {
  std::pair best{power(sites[start], point), start};
  do {
    start = best.second;
    for (const uint32_t other : neighbours[start])
      best = std::min(best, {power(sites[other], point), other});
  } while (best.second != start);
  return start;
}

Voronoi make_voronoi(std::vector<GridPoint> sites) {
  const std::vector<Tetrahedron> tetrahedra = guarded_delaunay(sites);
  Voronoi voronoi{.sites = std::move(sites)};
  add_faces(voronoi, tetrahedra);
  add_edges(voronoi, tetrahedra);
  return voronoi;
}

}  // namespace rubble::cutting
