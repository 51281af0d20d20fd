// A cut through a vertex, or sites on a lattice, give several names to one place. Moving those
// points together leaves triangles with two equal corners, and a surface stays closed without them.
#include "cut/stages.hpp"

namespace rubble::cutting {

void collapse_short_edges(const Draft& draft, Cut& cut) {
  const uint32_t first_new = cut.first_blend;
  // The point that is held by more of the surface stays, so that the surface keeps its shape.
  const auto freedom = [&](uint32_t point) {
    if (point < first_new) return 0;
    if (point - first_new >= cut.blends.size()) return 3;
    return cut.blends[point - first_new].on_edge ? 1 : 2;
  };
  DisjointSets places(cut.points.size());
  const auto are_close = [&](uint32_t a, uint32_t b) {
    return length_squared(cut.points[a] - cut.points[b]) < cut.tolerance * cut.tolerance;
  };
  const auto collapse = [&](uint32_t a, uint32_t b) {
    if (std::max(a, b) < first_new || !are_close(a, b)) return;
    a = places.root(a);
    b = places.root(b);
    if (std::pair(freedom(b), b) < std::pair(freedom(a), a)) std::swap(a, b);
    if (freedom(b) > 0 && are_close(a, b)) places.absorb(a, b);
  };

  for (const Cut::Polygon& polygon : cut.polygons) {
    const std::span<const uint32_t> ring = polygon.corners.of(cut.polygon_corners);
    for (size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++)
      collapse(ring[before], ring[i]);
  }
  for (const Draft::Segment& segment : draft.segments) collapse(segment.from, segment.to);
  for (uint32_t point = first_new; point < cut.points.size(); ++point)
    cut.points[point] = cut.points[places.root(point)];
}

}  // namespace rubble::cutting
