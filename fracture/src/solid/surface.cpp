#include "solid/surface.hpp"

#include <bit>
#include <tuple>

#include "collection/weld.hpp"

namespace rubble::cutting {
namespace {

/// Grows from 0 to 4 with the angle from one triangle on an edge, through the solid behind it, to
/// another. Triangles back to back enclose nothing, and count as a full turn.
double turn_between(const Surface& surface, uint32_t from, uint32_t to, double least_turn) {
  const Vec3d start = surface.position_at(from);
  const Vec3d along = normalized(surface.position_at(next_corner(from)) - start);
  const Vec3d inward = -normalized(surface.area_vector(from / 3));
  const Vec3d apex = surface.position_at(previous_corner(to)) - start;
  const double x = dot(apex, cross(along, inward)), y = dot(apex, inward);
  if (x == 0 && y == 0) return 4;
  const double turn = quarter_turns(x, y);
  return turn < least_turn ? 4 : turn;
}

/// Pairs the triangles of a non-manifold edge across the narrowest wedges of solid. Any pairing
/// gives a closed surface, so one with very many triangles only tries those close in the list.
void pair_by_wedge(Surface& surface, std::span<const uint32_t> corners, double least_turn) {
  constexpr size_t kReach = 16;
  std::vector<uint32_t> forward, backward;
  for (const uint32_t corner : corners)
    (surface.vertex[corner] == surface.vertex[corners[0]] ? forward : backward).push_back(corner);
  std::vector<std::tuple<double, uint32_t, uint32_t>> wedges;
  for (size_t i = 0; i < forward.size(); ++i)
    for (size_t j = i / kReach * kReach; j < backward.size() && j / kReach == i / kReach; ++j)
      wedges.emplace_back(turn_between(surface, forward[i], backward[j], least_turn), forward[i],
                          backward[j]);
  std::sort(wedges.begin(), wedges.end());
  for (const auto& [turn, a, b] : wedges) {
    if (surface.twin[a] != kNone || surface.twin[b] != kNone) continue;
    surface.twin[a] = b;
    surface.twin[b] = a;
  }
}

void link_edge(Surface& surface, std::span<const uint32_t> corners, double least_turn,
               EdgeFaults& faults) {
  const auto note = [&](EdgeFault& fault) {
    if (fault.count++ > 0) return;
    fault.example =
        (surface.position_at(corners[0]) + surface.position_at(next_corner(corners[0]))) * 0.5;
  };
  if (!is_balanced(surface, corners)) note(corners.size() % 2 ? faults.open : faults.misoriented);
  if (corners.size() > 2) {
    note(faults.non_manifold);
    pair_by_wedge(surface, corners, least_turn);
  } else if (corners.size() == 2) {
    surface.twin[corners[0]] = corners[1];
    surface.twin[corners[1]] = corners[0];
  }
}

/// Each position's cell along a Z-order curve, in a grid with `bits` bits to an axis.
std::vector<uint32_t> z_order_cells(std::span<const Vec3d> positions, int bits) {
  std::vector<uint32_t> spread(size_t(1) << bits);  // Two zeros between each bit and the next.
  for (uint32_t i = 1; i < spread.size(); ++i) spread[i] = spread[i / 2] << 3 | (i & 1);
  Extent extent;
  for (const Vec3d position : positions) extent.add(position);
  const double scale = (double(spread.size()) - 0.5) / largest(extent.size());
  std::vector<uint32_t> cells(positions.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    const Vector3<uint32_t> at((positions[i] - extent.low) * scale);
    cells[i] = spread[at.x] | spread[at.y] << 1 | spread[at.z] << 2;
  }
  return cells;
}

}  // namespace

std::vector<Extent> Surface::triangle_extents() const {
  std::vector<Extent> extents(triangle_count());
  for (uint32_t t = 0; t < extents.size(); ++t) extents[t] = extent_of(t);
  return extents;
}

double Surface::volume() const {
  double sum = 0;
  for (uint32_t t = 0; t < triangle_count(); ++t) sum += volume_from(position_at(0), t);
  return sum;
}

Surface weld(const Mesh& mesh) {
  const std::vector<uint32_t> first = first_equal(mesh.positions);
  Surface surface;
  surface.positions.reserve(mesh.positions.size());
  for (const Vec3 position : mesh.positions) surface.positions.push_back(Vec3d(position));
  surface.vertex.reserve(3 * mesh.triangles.size());
  surface.source_vertex.reserve(3 * mesh.triangles.size());
  surface.source_triangle.reserve(mesh.triangles.size());
  for (uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const auto [a, b, c] = mesh.triangles[t];
    if (first[a] == first[b] || first[b] == first[c] || first[c] == first[a]) continue;
    for (const uint32_t source : mesh.triangles[t]) {
      surface.vertex.push_back(first[source]);
      surface.source_vertex.push_back(source);
    }
    surface.source_triangle.push_back(t);
  }
  return surface;
}

void sort_by_place(Surface& surface) {
  constexpr uint32_t kFewTriangles = 4096;  // They fit in the processor's cache in any order.
  const uint32_t count = surface.triangle_count();
  if (count <= kFewTriangles) return;
  const int bits = (int(std::bit_width(count)) + 1) / 3;
  const std::vector<uint32_t> cells = z_order_cells(surface.positions, bits);
  const Lists order = group_by(size_t(1) << 3 * bits, count,
                               [&](uint32_t t) { return cells[surface.vertex[3 * t]]; });
  std::vector<uint32_t> new_triangle(count), new_vertex(surface.positions.size(), kNone);
  for (uint32_t i = 0; i < count; ++i) new_triangle[order.items[i]] = i;

  Surface sorted;
  sorted.positions.reserve(surface.positions.size());
  sorted.source_triangle.resize(count);
  for (auto* rows : {&sorted.vertex, &sorted.source_vertex, &sorted.twin})
    rows->resize(3 * size_t(count));
  for (uint32_t corner = 0; corner < 3 * count; ++corner) {
    const uint32_t to = 3 * new_triangle[corner / 3] + corner % 3, twin = surface.twin[corner];
    sorted.vertex[to] = surface.vertex[corner];
    sorted.source_vertex[to] = surface.source_vertex[corner];
    sorted.twin[to] = 3 * new_triangle[twin / 3] + twin % 3;
    sorted.source_triangle[to / 3] = surface.source_triangle[corner / 3];
  }
  for (uint32_t& vertex : sorted.vertex) {
    if (new_vertex[vertex] == kNone) {
      new_vertex[vertex] = uint32_t(sorted.positions.size());
      sorted.positions.push_back(surface.positions[vertex]);
    }
    vertex = new_vertex[vertex];
  }
  surface = std::move(sorted);
}

Lists edges_of(const Surface& surface) {
  const std::vector<uint32_t>& vertex = surface.vertex;
  const Lists by_lower_end = group_by(surface.positions.size(), vertex.size(), [&](uint32_t c) {
    return std::min(vertex[c], vertex[next_corner(c)]);
  });
  Lists edges;
  edges.items.reserve(vertex.size());
  std::vector<uint64_t> keys;  // The upper end, then the corner.
  for (uint32_t lower = 0; lower < by_lower_end.size(); ++lower) {
    keys.clear();
    for (const uint32_t c : by_lower_end[lower])
      keys.push_back(uint64_t(std::max(vertex[c], vertex[next_corner(c)])) << 32 | c);
    std::sort(keys.begin(), keys.end());
    for (size_t i = 0; i < keys.size(); ++i) {
      edges.items.push_back(uint32_t(keys[i]));
      if (i + 1 == keys.size() || keys[i + 1] >> 32 != keys[i] >> 32) edges.end_list();
    }
  }
  return edges;
}

bool is_balanced(const Surface& surface, std::span<const uint32_t> edge) {
  size_t forward = 0;
  for (const uint32_t corner : edge) forward += surface.vertex[corner] == surface.vertex[edge[0]];
  return 2 * forward == edge.size();
}

EdgeFaults link_edges(Surface& surface, double least_turn) {
  const Lists edges = edges_of(surface);
  surface.twin.assign(surface.vertex.size(), kNone);
  EdgeFaults faults;
  for (uint32_t edge = 0; edge < edges.size(); ++edge)
    link_edge(surface, edges[edge], least_turn, faults);
  return faults;
}

Partition components_of(const Surface& surface) {
  DisjointSets sets(surface.triangle_count());
  for (uint32_t corner = 0; corner < surface.twin.size(); ++corner)
    if (surface.twin[corner] < corner) sets.join(corner / 3, surface.twin[corner] / 3);
  return sets.partition();
}

Partition fans_of(const Surface& surface) {
  DisjointSets sets(surface.vertex.size());
  for (uint32_t corner = 0; corner < surface.twin.size(); ++corner)
    if (surface.twin[corner] != kNone) sets.join(corner, next_corner(surface.twin[corner]));
  return sets.partition();
}

void split_fans(Surface& surface) {
  Partition fans = fans_of(surface);
  std::vector<Vec3d> positions(fans.count);
  for (uint32_t corner = 0; corner < surface.vertex.size(); ++corner)
    positions[fans.set_of[corner]] = surface.position_at(corner);
  surface.positions = std::move(positions);
  surface.vertex = std::move(fans.set_of);
}

uint32_t count_components(const Surface& surface) {
  DisjointSets sets(surface.triangle_count());
  std::vector<uint32_t> last_user(surface.positions.size(), kNone);
  for (uint32_t corner = 0; corner < surface.vertex.size(); ++corner) {
    const uint32_t other = std::exchange(last_user[surface.vertex[corner]], corner / 3);
    if (other != kNone) sets.join(other, corner / 3);
  }
  return sets.partition().count;
}

}  // namespace rubble::cutting
