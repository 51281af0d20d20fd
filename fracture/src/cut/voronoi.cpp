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

/// For each site, the others that share a tetrahedron with it, ascending.
Lists neighbours_in(std::span<const Tetrahedron> tetrahedra, uint32_t count) {
  const Lists uses = group_by(count + 4, 4 * tetrahedra.size(),
                              [&](uint32_t use) { return tetrahedra[use / 4].points[use % 4]; });
  // Every pair comes both ways round, so grouping by the second leaves the firsts in order.
  // By Euler's formula there are at most as many edges as tetrahedra and points, and 2 more.
  std::vector<std::array<uint32_t, 2>> pairs(2 * (tetrahedra.size() + count + 4 + 2));
  std::vector<uint32_t> seen_from(count, kNone);
  size_t found = 0;
  for (uint32_t site = 0; site < count; ++site) {
    seen_from[site] = site;
    for (const uint32_t use : uses[site]) {
      for (const uint32_t point : tetrahedra[use / 4].points) {
        const uint32_t other = point < count ? point : site;
        pairs[found] = {site, other};
        found += std::exchange(seen_from[other], site) != site;
      }
    }
  }
  Lists neighbours = group_by(count, found, [&](uint32_t i) { return pairs[i][1]; });
  for (uint32_t& item : neighbours.items) item = pairs[item][0];
  return neighbours;
}

void add_offsets(Voronoi& voronoi) {
  const Lists& neighbours = voronoi.neighbours;
  for (std::vector<float>& offsets : voronoi.offsets) offsets.resize(neighbours.items.size());
  for (uint32_t site = 0; site < neighbours.size(); ++site) {
    for (uint32_t i = neighbours.starts[site]; i < neighbours.starts[site + 1]; ++i) {
      const Vec3 offset(voronoi.sites[neighbours.items[i]] - voronoi.sites[site]);
      for (int axis = 0; axis < 3; ++axis) voronoi.offsets[axis][i] = offset[axis];
    }
  }
}

void add_faces(Voronoi& voronoi) {
  voronoi.faces.reserve(voronoi.neighbours.items.size() / 2);
  for (uint32_t site = 0; site < voronoi.sites.size(); ++site) {
    voronoi.first_face.push_back(uint32_t(voronoi.faces.size()));
    for (const uint32_t other : voronoi.neighbours[site])
      if (other > site) voronoi.faces.push_back({site, other});
  }
  voronoi.first_face.push_back(uint32_t(voronoi.faces.size()));
}

/// Edges whose ends are still tetrahedra. Each is found from the one that it points to.
std::vector<Voronoi::Edge> edges_of(std::span<const Tetrahedron> tetrahedra, size_t site_count) {
  // The triangle opposite each point, anticlockwise seen from that point.
  constexpr int kOpposite[4][3] = {{1, 3, 2}, {0, 2, 3}, {0, 3, 1}, {0, 1, 2}};
  std::vector<Voronoi::Edge> edges(2 * tetrahedra.size() + 1);
  size_t found = 0;
  for (uint32_t t = 0; t < tetrahedra.size(); ++t) {
    const auto& points = tetrahedra[t].points;
    for (int k = 0; k < 4; ++k) {
      const uint32_t a = points[kOpposite[k][0]], b = points[kOpposite[k][1]],
                     c = points[kOpposite[k][2]];
      const uint32_t low = std::min({a, b, c}), high = std::max({a, b, c});
      edges[found] = {{low, a + b + c - low - high, high}, tetrahedra[t].neighbours[k], t};
      found += int(a < b) + int(b < c) + int(c < a) + 2 * int(high < site_count) == 4;
    }
  }
  edges.resize(found);
  return edges;
}

void add_edges(Voronoi& voronoi, std::span<const Tetrahedron> tetrahedra) {
  const std::vector<Voronoi::Edge> edges = edges_of(tetrahedra, voronoi.sites.size());
  const Lists by_last =
      group_by(voronoi.sites.size(), edges.size(), [&](uint32_t i) { return edges[i].sites[2]; });
  Partition leader{.count = uint32_t(voronoi.faces.size())};
  leader.set_of.reserve(edges.size());
  for (const uint32_t i : by_last.items)
    leader.set_of.push_back(voronoi.face_between(edges[i].sites[0], edges[i].sites[1]));
  Lists by_face = leader.members();
  for (uint32_t& item : by_face.items) item = by_last.items[item];

  // Vertices are numbered as they are met, so nothing depends on the order of the tetrahedra.
  std::vector<uint32_t> numbers(tetrahedra.size(), kNone);
  const auto vertex_of = [&](uint32_t t) {
    if (numbers[t] != kNone) return numbers[t];
    std::array<uint32_t, 4> sites = tetrahedra[t].points;
    const auto order = [&](int i, int j) {
      const uint32_t low = std::min(sites[i], sites[j]);
      sites[j] ^= sites[i] ^ low;
      sites[i] = low;
    };
    order(0, 1), order(2, 3), order(0, 2), order(1, 3), order(1, 2);
    if (sites[3] >= voronoi.sites.size()) return kNone;
    voronoi.vertices.push_back(sites);
    return numbers[t] = uint32_t(voronoi.vertices.size() - 1);
  };
  voronoi.vertices.reserve(tetrahedra.size());
  voronoi.edges.reserve(edges.size());
  for (const uint32_t i : by_face.items)
    voronoi.edges.push_back({edges[i].sites, vertex_of(edges[i].from), vertex_of(edges[i].to)});
  voronoi.first_edge = std::move(by_face.starts);
}

}  // namespace

uint32_t Voronoi::face_between(uint32_t low, uint32_t high) const {
  const uint32_t found = find_present(first_face[low], first_face[low + 1], high,
                                      [&](uint32_t face) { return faces[face][1]; });
  assert((faces[found] == std::array{low, high}));
  return found;
}

uint32_t Voronoi::edge_between(const std::array<uint32_t, 3>& ascending) const {
  const uint32_t face = face_between(ascending[0], ascending[1]);
  const uint32_t found = find_present(first_edge[face], first_edge[face + 1], ascending[2],
                                      [&](uint32_t edge) { return edges[edge].sites[2]; });
  assert(edges[found].sites == ascending);
  return found;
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
  voronoi.neighbours = neighbours_in(tetrahedra, uint32_t(voronoi.sites.size()));
  add_offsets(voronoi);
  add_faces(voronoi);
  add_edges(voronoi, tetrahedra);
  return voronoi;
}

}  // namespace rubble::cutting
