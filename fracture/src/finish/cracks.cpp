#include "finish/cracks.hpp"

#include <map>
#include <set>

#include "sites/point_tree.hpp"

namespace rubble::cutting {
namespace {

/// The sets of interior triangles that share vertices, unless they are rough already.
std::vector<Crack::Side> flat_faces(const CollectionData& data) {
  const Mesh& mesh = data.mesh;
  DisjointSets sets(mesh.positions.size());
  for (size_t t = 0; t < mesh.triangles.size(); ++t)
    if (data.triangle_is_interior[t])
      for (const uint32_t v : mesh.triangles[t]) sets.join(mesh.triangles[t][0], v);
  std::vector<bool> rough(mesh.positions.size());
  for (uint32_t v = 0; v < rough.size(); ++v)
    if (length_squared(mesh.normals[v] - mesh.normals[sets.root(v)]) > 1e-10f)
      rough[sets.root(v)] = true;

  std::vector<Crack::Side> faces;
  std::vector<uint32_t> face_of(mesh.positions.size(), kNone);
  for (uint32_t piece = 0; piece < data.pieces.size(); ++piece) {
    const Range own = data.pieces[piece].triangles;
    for (uint32_t t = own.first; t < own.end(); ++t) {
      const uint32_t root = sets.root(mesh.triangles[t][0]);
      if (!data.triangle_is_interior[t] || rough[root]) continue;
      if (face_of[root] == kNone) {
        face_of[root] = uint32_t(faces.size());
        faces.push_back({piece, {}});
      }
      faces[face_of[root]].triangles.push_back(t);
    }
  }
  return faces;
}

std::vector<Edge> reversed(std::vector<Edge> edges) {
  for (Edge& edge : edges) std::swap(edge[0], edge[1]);
  std::ranges::sort(edges);
  return edges;
}

/// The edges that no other cancels, once they are split at their middles; sorted.
std::vector<Edge> border_of(const Crack::Side& face, const Mesh& mesh, const Places& places) {
  std::vector<Edge> edges, border;
  for (const uint32_t t : face.triangles)
    for (int k = 0; k < 3; ++k)
      edges.push_back({places.of_vertex(mesh.triangles[t][k]),
                       places.of_vertex(mesh.triangles[t][(k + 1) % 3])});
  for (size_t i = 0; i < edges.size(); ++i)
    for (uint32_t middle; (middle = places.middle(edges[i][0], edges[i][1])) != kNone;)
      edges.push_back({middle, std::exchange(edges[i][1], middle)});
  std::ranges::sort(edges);
  std::ranges::set_difference(edges, reversed(edges), std::back_inserter(border));
  return border;
}

Vec3d normal_of(const Crack::Side& face, const Mesh& mesh) {
  return Vec3d(mesh.normals[mesh.triangles[face.triangles[0]][0]]);
}

Crack crack_between(Crack::Side first, Crack::Side second, std::vector<Edge> border,
                    const Mesh& mesh, const Places& places) {
  const Vec3d normal = normal_of(first, mesh), origin = places[border[0][0]];
  Crack crack{{std::move(first), std::move(second)}, normal, std::move(border)};
  for (const auto [a, b] : crack.border) {
    crack.area += dot(cross(places[a] - origin, places[b] - origin), normal) / 2;
    crack.perimeter += length(places[b] - places[a]);
  }
  return crack;
}

using Waiting = std::map<std::vector<Edge>, Crack::Side>;  // By border.

/// Adds the cracks, and returns the faces that have no partner.
Waiting pair_up(std::vector<Crack::Side> faces, const Mesh& mesh, const Places& places,
                std::vector<Crack>& cracks) {
  Waiting waiting;
  for (Crack::Side& face : faces) {
    std::vector<Edge> border = border_of(face, mesh, places);
    if (border.empty()) continue;
    auto partner = waiting.extract(reversed(border));
    if (!partner) {
      waiting.emplace(std::move(border), std::move(face));
      continue;
    }
    cracks.push_back(crack_between(std::move(face), std::move(partner.mapped()), std::move(border),
                                   mesh, places));
  }
  return waiting;
}

/// Makes each corner of some faces a middle of their edges that pass through it.
void join_at_junctions(const Waiting& faces, Places& places) {
  std::vector<Edge> edges;
  std::vector<Vec3d> corners;
  for (const auto& [border, face] : faces) edges.insert(edges.end(), border.begin(), border.end());
  corners.reserve(edges.size());
  for (const Edge& edge : edges) corners.push_back(places[edge[0]]);
  const PointTree tree(corners);
  for (std::vector<Edge> open = edges; !open.empty();) {
    const uint32_t a = open.back()[0], b = open.back()[1];
    open.pop_back();
    if (places.middle(a, b) != kNone) continue;
    const double reach = length(places[b] - places[a]), slack = places.tolerance();
    const Vec3d along = (places[b] - places[a]) / reach;
    uint32_t middle = kNone;
    tree.for_each_in(
        Extent{min(places[a], places[b]), max(places[a], places[b])}.grown(slack), [&](uint32_t i) {
          const Vec3d offset = corners[i] - places[a];
          const bool shortens =
              std::max(length(offset), length(corners[i] - places[b])) < reach - slack / 2;
          if (shortens && length(cross(offset, along)) <= slack)
            middle = std::min(middle, edges[i][0]);
        });
    if (middle == kNone) continue;
    places.set_middle(a, b, middle);
    open.insert(open.end(), {{a, middle}, {middle, b}});
  }
}

/// Adds a crack for each of several faces that together cover one, as where a later cut took a
/// chip off only one side.
void pair_with_several(const Waiting& faces, const Mesh& mesh, const Places& places,
                       std::vector<Crack>& cracks) {
  using Entry = const Waiting::value_type*;
  std::multimap<Edge, Entry> behind;  // By their edges, reversed.
  for (const auto& entry : faces)
    for (const auto [a, b] : entry.first) behind.emplace(Edge{b, a}, &entry);
  std::set<Entry> paired;
  for (const auto& whole : faces) {
    if (paired.contains(&whole)) continue;
    std::vector<Entry> cover;
    const auto fits = [&](const auto& candidate) {
      const Entry other = candidate.second;
      return !paired.contains(other) && std::ranges::count(cover, other) == 0 &&
             dot(normal_of(other->second, mesh), normal_of(whole.second, mesh)) < -0.9999;
    };
    std::multiset<Edge> bare(whole.first.begin(), whole.first.end());  // Around what is uncovered.
    while (!bare.empty()) {
      const auto [begin, end] = behind.equal_range(*bare.begin());
      const auto found = std::find_if(begin, end, fits);
      if (found == end) break;
      cover.push_back(found->second);
      for (const auto [a, b] : cover.back()->first)
        if (!bare.extract({b, a})) bare.insert({a, b});
    }
    if (!bare.empty()) continue;
    paired.insert(&whole);
    for (const Entry part : cover) {
      paired.insert(part);
      cracks.push_back(crack_between(part->second, whole.second, part->first, mesh, places));
    }
  }
}

}  // namespace

std::vector<Crack> find_cracks(const CollectionData& data, Places& places) {
  std::vector<Crack> cracks;
  Waiting left = pair_up(flat_faces(data), data.mesh, places, cracks);
  join_at_junctions(left, places);
  std::vector<Crack::Side> faces;
  for (auto& [border, face] : left) faces.push_back(std::move(face));
  left = pair_up(std::move(faces), data.mesh, places, cracks);
  pair_with_several(left, data.mesh, places, cracks);
  return cracks;
}

}  // namespace rubble::cutting
