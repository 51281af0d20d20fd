#include "repair/orient.hpp"

#include "repair/sight.hpp"
#include "solid/components.hpp"

namespace rubble::cutting {
namespace {

/// A surface whose front is seen less than this, beside its back, faces the wrong way.
constexpr double kBackwardExposure = 0.4;

/// Links only the edges that are in two triangles. The components are then manifold patches.
Lists link_patches(Surface& surface) {
  Lists edges = edges_of(surface);
  surface.twin.assign(surface.vertex.size(), kNone);
  for (uint32_t i = 0; i < edges.size(); ++i) {
    if (edges[i].size() != 2) continue;
    surface.twin[edges[i][0]] = edges[i][1];
    surface.twin[edges[i][1]] = edges[i][0];
  }
  return edges;
}

/// The patches that have an edge for which test(edge) holds.
template <class Test>
std::vector<uint32_t> patches_at(const Components& patches, const Lists& edges, const Test& test) {
  std::vector<uint32_t> found;
  for (uint32_t i = 0; i < edges.size(); ++i)
    if (test(edges[i]))
      for (const uint32_t corner : edges[i]) found.push_back(patches.of_triangle[corner / 3]);
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

/// Flags the triangles to turn so that each patch is wound as most of its area is.
std::vector<uint8_t> find_dissenters(const Surface& surface) {
  std::vector<uint8_t> turn(surface.triangle_count()), seen(turn.size());
  std::vector<uint32_t> patch;
  for (uint32_t first = 0; first < turn.size(); ++first) {
    if (std::exchange(seen[first], 1)) continue;
    patch = {first};
    double vote = 0;
    for (size_t i = 0; i < patch.size(); ++i) {
      const uint32_t t = patch[i];
      vote += length(surface.area_vector(t)) * (turn[t] ? -1 : 1);
      for (uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner) {
        const uint32_t twin = surface.twin[corner];
        if (twin == kNone || std::exchange(seen[twin / 3], 1)) continue;
        turn[twin / 3] = turn[t] ^ (surface.vertex[twin] == surface.vertex[corner]);
        patch.push_back(twin / 3);
      }
    }
    if (vote < 0)
      for (const uint32_t t : patch) turn[t] ^= 1;
  }
  return turn;
}

/// Pairs the triangles of an edge that cannot all be paired: those of one patch first, then those
/// of the largest.
void pair_by_patch(Surface& surface, std::span<const uint32_t> edge, const Components& patches) {
  const auto score = [&](uint32_t a, uint32_t b) {
    const uint32_t p = patches.of_triangle[a / 3], q = patches.of_triangle[b / 3];
    return std::pair(p == q, std::min(patches.all[p].area, patches.all[q].area));
  };
  for (const uint32_t corner : edge) surface.twin[corner] = kNone;
  constexpr size_t kMostRivals = 32;
  edge = edge.first(std::min(edge.size(), kMostRivals));
  for (;;) {
    uint32_t first = kNone, second = kNone;
    for (const uint32_t a : edge)
      for (const uint32_t b : edge)
        if (surface.vertex[a] < surface.vertex[b] && surface.twin[a] == kNone &&
            surface.twin[b] == kNone && (first == kNone || score(a, b) > score(first, second)))
          std::tie(first, second) = std::pair(a, b);
    if (first == kNone) return;
    surface.twin[first] = second;
    surface.twin[second] = first;
  }
}

bool encloses(const Surface& surface, std::span<const uint32_t> triangles, Vec3d point) {
  int winding = 0;
  for (const uint32_t t : triangles) {
    const auto [a, b, c] = surface.corners_of(t);
    winding += winding_about(point, a, b, c);
  }
  return winding != 0;
}

std::vector<uint8_t> find_inside_out(const Surface& surface, const Components& components) {
  const std::vector<Component>& all = components.all;
  std::vector<uint8_t> turn(all.size());
  if (std::none_of(all.begin(), all.end(), [](auto& c) { return c.volume < 0; })) return turn;
  std::vector<uint32_t> order = indices_below(all.size()), outermost;
  std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
    return std::abs(all[a].volume) > std::abs(all[b].volume);
  });
  for (const uint32_t index : order) {
    const Component& inner = all[index];
    if (inner.flat()) continue;
    const auto [a, b, c] = surface.corners_of(components.triangles[index][0]);
    const Vec3d probe = (a + b + c) / 3;
    const auto outer = std::find_if(outermost.begin(), outermost.end(), [&](uint32_t other) {
      const Extent& extent = all[other].extent;
      return extent.contains(inner.extent.low) && extent.contains(inner.extent.high) &&
             encloses(surface, components.triangles[other], probe);
    });
    turn[index] = outer == outermost.end() ? inner.volume < 0 : turn[*outer];
    if (outer == outermost.end()) outermost.push_back(index);
  }
  return turn;
}

}  // namespace

uint32_t remove_inner_walls(Workpiece& work) {
  const Lists edges = link_patches(work);
  const Components patches(work);
  const std::vector<uint32_t> suspects =
      patches_at(patches, edges, [](auto edge) { return edge.size() > 2 && edge.size() % 2; });
  if (suspects.empty()) return 0;
  const Sight sight(work, work.diagonal(), suspects.size());
  std::vector<uint8_t> hidden(patches.all.size());
  for (const uint32_t patch : suspects) {
    const Exposure seen = sight.exposure(patches.triangles[patch]);
    hidden[patch] = seen.front == 0 && seen.back == 0;
  }
  std::vector<uint8_t> unwanted(work.triangle_count());
  for (uint32_t t = 0; t < unwanted.size(); ++t) unwanted[t] = hidden[patches.of_triangle[t]];
  return work.remove(unwanted);
}

uint32_t orient_patches(Workpiece& work) {
  link_patches(work);
  std::vector<uint8_t> turned = find_dissenters(work);
  for (uint32_t t = 0; t < turned.size(); ++t)
    if (turned[t]) work.turn_over(t);

  const Lists edges = link_patches(work);
  const Components patches(work);
  const std::vector<uint32_t> open =
      patches_at(patches, edges, [&](auto edge) { return !is_balanced(work, edge); });
  if (!open.empty()) {
    const Sight sight(work, work.diagonal(), open.size());
    for (const uint32_t patch : open) {
      const Exposure seen = sight.exposure(patches.triangles[patch]);
      if (seen.front >= kBackwardExposure * seen.back) continue;
      for (const uint32_t t : patches.triangles[patch]) {
        work.turn_over(t);
        turned[t] ^= 1;
      }
    }
  }
  return uint32_t(std::count(turned.begin(), turned.end(), 1));
}

void link_open_surface(Surface& surface) {
  const Lists edges = link_patches(surface);
  const Components patches(surface);
  link_edges(surface);
  for (uint32_t i = 0; i < edges.size(); ++i)
    if (!is_balanced(surface, edges[i])) pair_by_patch(surface, edges[i], patches);
}

uint32_t turn_outward(Workpiece& work) {
  // Edges are paired through the solid, so the surface as a whole must face outward first.
  const bool inside_out = work.volume() < 0;
  if (inside_out)
    for (uint32_t t = 0; t < work.triangle_count(); ++t) work.turn_over(t);
  link_edges(work);
  const Components components(work);
  const std::vector<uint8_t> turn = find_inside_out(work, components);
  for (uint32_t t = 0; t < work.triangle_count(); ++t)
    if (turn[components.of_triangle[t]]) work.turn_over(t);
  if (std::count(turn.begin(), turn.end(), 1) > 0) link_edges(work);
  return uint32_t(std::count(turn.begin(), turn.end(), !inside_out));
}

}  // namespace rubble::cutting
