#include "repair/copies.hpp"

#include "repair/sight.hpp"

namespace rubble::cutting {
namespace {

/// A set of copies, divided by their winding.
std::array<std::vector<uint32_t>, 2> by_winding(const Surface& surface,
                                                std::span<const uint32_t> copies) {
  const uint32_t a = surface.vertex[3 * copies[0]], b = surface.vertex[3 * copies[0] + 1];
  std::array<std::vector<uint32_t>, 2> ways;
  for (const uint32_t t : copies)
    ways[surface.vertex[next_corner(surface.corner_of(a, t))] == b].push_back(t);
  return ways;
}

/// Flags the copies whose region adjoins other triangles, and is closed with them on every edge.
std::vector<uint8_t> find_shared_faces(const Surface& surface, const Lists& copies) {
  std::vector<uint8_t> is_copy(surface.triangle_count()), shared(is_copy.size());
  for (const uint32_t t : copies.items) is_copy[t] = 1;
  const Lists edges = edges_of(surface);
  DisjointSets regions(is_copy.size());
  std::vector<uint32_t> adjoining, unclosed;
  for (uint32_t i = 0; i < edges.size(); ++i) {
    uint32_t first = kNone;
    bool adjoins = false;
    for (const uint32_t corner : edges[i]) {
      adjoins |= !is_copy[corner / 3];
      if (!is_copy[corner / 3]) continue;
      if (first == kNone) first = corner / 3;
      regions.join(first, corner / 3);
    }
    if (first != kNone && adjoins) adjoining.push_back(first);
    if (first != kNone && !is_balanced(surface, edges[i])) unclosed.push_back(first);
  }
  for (const uint32_t t : adjoining) shared[regions.root(t)] = 1;
  for (const uint32_t t : unclosed) shared[regions.root(t)] = 0;
  for (const uint32_t t : copies.items) shared[t] = shared[regions.root(t)];
  return shared;
}

/// The triangles that are joined by edges which no others share, and which are not folds.
Lists find_polygons(Surface& surface, const Lists& edges) {
  surface.twin.assign(surface.vertex.size(), kNone);
  for (uint32_t i = 0; i < edges.size(); ++i) {
    const uint32_t a = edges[i].front(), b = edges[i].back();
    if (edges[i].size() != 2 ||
        dot(normalized(surface.area_vector(a / 3)), normalized(surface.area_vector(b / 3))) < -0.5)
      continue;
    surface.twin[a] = b;
    surface.twin[b] = a;
  }
  return components_of(surface).members();
}

using Border = std::vector<std::pair<uint32_t, uint32_t>>;

Border border_of(const Surface& surface, std::span<const uint32_t> polygon, bool backward) {
  Border border;
  for (const uint32_t t : polygon)
    for (uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner)
      if (surface.twin[corner] == kNone)
        border.emplace_back(surface.vertex[backward ? next_corner(corner) : corner],
                            surface.vertex[backward ? corner : next_corner(corner)]);
  std::sort(border.begin(), border.end());
  return border;
}

}  // namespace

void match_diagonals(Workpiece& work) {
  const Lists edges = edges_of(work), polygons = find_polygons(work, edges);
  std::vector<uint8_t> crowded(work.triangle_count());
  for (uint32_t i = 0; i < edges.size(); ++i)
    for (const uint32_t corner : edges[i]) crowded[corner / 3] |= edges[i].size() > 2;
  std::map<Border, uint32_t> known;
  for (uint32_t i = 0; i < polygons.size(); ++i) {
    const std::span<const uint32_t> own = polygons[i];
    const Border backward = border_of(work, own, true);
    if (own.size() < 2 || backward.size() != own.size() + 2) continue;
    // A polygon alone with its reverse may be a thin solid, such as a tetrahedron.
    if (std::none_of(own.begin(), own.end(), [&](uint32_t t) { return crowded[t]; })) continue;
    const auto first = known.find(backward);
    if (first == known.end()) {
      known.emplace(border_of(work, own, false), i);
      continue;
    }
    const std::span<const uint32_t> model = polygons[first->second];
    std::map<uint32_t, uint32_t> sources;
    for (const uint32_t t : own)
      for (uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner)
        sources[work.vertex[corner]] = work.source_vertex[corner];
    for (size_t k = 0; k < own.size(); ++k) {
      const auto [a, b, c] = work.face(model[k]).vertices;
      work.set(own[k],
               {{a, c, b}, {sources[a], sources[c], sources[b]}, work.source_triangle[own[k]]});
    }
  }
  link_edges(work);
}

Lists find_copies(const Surface& surface) {
  const auto sorted = [&](uint32_t t) {
    Triangle v{surface.vertex[3 * t], surface.vertex[3 * t + 1], surface.vertex[3 * t + 2]};
    std::sort(v.begin(), v.end());
    return v;
  };
  const Lists by_lowest = group_by(surface.positions.size(), surface.triangle_count(),
                                   [&](uint32_t t) { return sorted(t)[0]; });
  Lists copies;
  std::vector<std::pair<Triangle, uint32_t>> keys;
  for (uint32_t v = 0; v < by_lowest.size(); ++v) {
    keys.clear();
    for (const uint32_t t : by_lowest[v]) keys.emplace_back(sorted(t), t);
    std::sort(keys.begin(), keys.end());
    for (size_t begin = 0, end = 0; begin < keys.size(); begin = end) {
      while (end < keys.size() && keys[end].first == keys[begin].first) ++end;
      if (end - begin == 1) continue;
      for (size_t i = begin; i < end; ++i) copies.items.push_back(keys[i].second);
      copies.end_list();
    }
  }
  return copies;
}

uint32_t cancel_opposites(Workpiece& work) {
  const Lists copies = find_copies(work);
  std::vector<uint8_t> unwanted(work.triangle_count());
  for (uint32_t i = 0; i < copies.size(); ++i) {
    const auto [some, others] = by_winding(work, copies[i]);
    for (size_t k = 0; k < std::min(some.size(), others.size()); ++k)
      unwanted[some[k]] = unwanted[others[k]] = 1;
  }
  return work.remove(unwanted);
}

uint32_t remove_copies(Workpiece& work) {
  const Lists copies = find_copies(work);
  if (copies.size() == 0) return 0;
  const std::vector<uint8_t> shared = find_shared_faces(work, copies);
  const Sight sight(work, work.diagonal(), copies.size());
  const auto is_two_sided_sheet = [&](std::span<const uint32_t> set) {
    if (by_winding(work, set)[0].empty()) return false;
    const Exposure seen = sight.exposure(set.first(1));
    return seen.front > 0 && seen.back > 0;
  };
  std::vector<uint8_t> unwanted(work.triangle_count());
  for (uint32_t i = 0; i < copies.size(); ++i)
    if (!shared[copies[i][0]] || is_two_sided_sheet(copies[i]))
      for (const uint32_t t : copies[i].subspan(1)) unwanted[t] = 1;
  return work.remove(unwanted);
}

}  // namespace rubble::cutting
