// Holes are joined to their outline by bridges, from right to left, which leaves one ring to clip
// (Eberly, "Triangulation by Ear Clipping").
#include "collection/flat/triangulator.hpp"

#include <limits>
#include <tuple>

#include "collection/flat/pinches.hpp"

namespace rubble::cutting {
namespace {

// Points this close differ only by rounding, so the direction between them means nothing.
constexpr int64_t kNoiseSquared = 32;

/// Whether a bridge to `target` would leave a corner on the ring's inner side.
bool opens_toward(std::span<const RingNode> nodes, uint32_t node, PlanePoint target) {
  const PlanePoint a = nodes[nodes[node].previous].point, b = nodes[node].point,
                   c = nodes[nodes[node].next].point;
  const bool left_of_first = turn(a, b, target) > 0, left_of_second = turn(b, c, target) > 0;
  return turn(a, b, c) > 0 ? left_of_first && left_of_second : left_of_first || left_of_second;
}

}  // namespace

Triangulator::Measure Triangulator::measure(Range loop) const {
  const PlanePoint first = points_[loop.first];
  Measure measure{0, first, first};
  for (uint32_t i = loop.first + 1; i < loop.end(); ++i) {
    const PlanePoint p = points_[i];
    measure.area += double(turn(first, points_[i - 1], p));
    measure.low = {std::min(measure.low.x, p.x), std::min(measure.low.y, p.y)};
    measure.high = {std::max(measure.high.x, p.x), std::max(measure.high.y, p.y)};
  }
  return measure;
}

bool Triangulator::contains(uint32_t loop, PlanePoint point) const {
  const Measure& box = measures_[loop];
  if (point.x < box.low.x || point.x > box.high.x || point.y < box.low.y || point.y > box.high.y)
    return false;
  int winding = 0;
  const Range ring = loops_[loop];
  for (uint32_t i = ring.first, before = ring.end() - 1; i < ring.end(); before = i++) {
    const int rise = int(points_[i].y > point.y) - int(points_[before].y > point.y);
    if (rise * turn(points_[before], points_[i], point) > 0) winding += rise;
  }
  return winding != 0;
}

/// The smallest outline around a loop, or the loop itself if it is no hole.
uint32_t Triangulator::outline_around(uint32_t hole) const {
  uint32_t best = hole;
  if (measures_[hole].area >= 0) return best;
  for (uint32_t loop = 0; loop < loops_.size(); ++loop) {
    if (measures_[loop].area < -measures_[hole].area) continue;
    if (best != hole && measures_[loop].area >= measures_[best].area) continue;
    if (contains(loop, points_[loops_[hole].first])) best = loop;
  }
  return best;
}

const Lists& Triangulator::find_regions(std::span<const PlanePoint> points,
                                        std::span<const Range> loops) {
  points_ = points;
  loops_ = loops;
  if (loops.size() == 1) {
    regions_.starts = {0, 1};
    regions_.items = {0};
    return regions_;
  }
  measures_.clear();
  for (const Range loop : loops) measures_.push_back(measure(loop));
  DisjointSets sets(loops.size());
  for (uint32_t loop = 0; loop < loops.size(); ++loop) sets.absorb(outline_around(loop), loop);
  regions_ = sets.partition().members();
  for (uint32_t i = 0; i < regions_.size(); ++i) {
    const std::span<uint32_t> region = regions_[i];
    std::iter_swap(region.begin(), std::find(region.begin(), region.end(), sets.root(region[0])));
  }
  return regions_;
}

/// Makes a ring of a loop, cutting off repeated points at once. Returns its rightmost node, or
/// kNone if nothing is left.
uint32_t Triangulator::link(Range loop, std::vector<Triangle>& triangles) {
  const auto first = uint32_t(nodes_.size()), end = first + loop.count;
  for (uint32_t i = first; i < end; ++i)
    nodes_.push_back({points_[loop.first + i - first], i, i == first ? end - 1 : i - 1,
                      i + 1 == end ? first : i + 1});
  uint32_t left = loop.count, rightmost = kNone;
  for (uint32_t i = first; i < end && left >= 3; ++i) {
    const RingNode& node = nodes_[i];
    if (distance_squared(node.point, nodes_[node.next].point) <= kNoiseSquared) {
      triangles.push_back({node.previous, i, node.next});
      nodes_[node.previous].next = node.next;
      nodes_[node.next].previous = node.previous;
      --left;
    } else if (rightmost == kNone || node.point.x > nodes_[rightmost].point.x) {
      rightmost = i;
    }
  }
  return left >= 3 ? rightmost : kNone;
}

/// The start of the first side that a ray along x meets from within, or kNone.
uint32_t Triangulator::side_to_the_right(uint32_t ring, PlanePoint from) const {
  uint32_t best = kNone, node = ring;
  double least = std::numeric_limits<double>::infinity();
  do {
    const PlanePoint a = nodes_[node].point, b = nodes_[nodes_[node].next].point;
    if (a.y > from.y || b.y <= from.y) continue;
    const double distance = double(turn(a, b, from)) / double(b.y - a.y);
    if (distance < 0 || distance >= least) continue;
    least = distance;
    best = node;
  } while ((node = nodes_[node].next) != ring);
  return best;
}

/// A node that a bridge from a point inside the ring can reach without crossing it.
uint32_t Triangulator::visible_from(uint32_t ring, PlanePoint from) const {
  const uint32_t side = side_to_the_right(ring, from);
  if (side == kNone) return ring;
  const uint32_t side_end = nodes_[side].next;
  const PlanePoint a = nodes_[side].point, b = nodes_[side_end].point;
  // Of the corners in the triangle between the ray and the side's right end, the one at the least
  // angle from the ray is in view.
  const bool upward = b.x > a.x && a.y != from.y;
  const int64_t sense = upward ? 1 : -1;
  uint32_t best = upward ? side_end : side, node = ring;
  do {
    const PlanePoint p = nodes_[node].point, rival = nodes_[best].point;
    if (p.x < from.x || sense * (p.y - from.y) < 0 || turn(a, b, p) < 0) continue;
    const int64_t lead = sense * turn(from, p, rival);
    if (lead < 0 || (lead == 0 && distance_squared(from, p) > distance_squared(from, rival)))
      continue;
    if (opens_toward(nodes_, node, from)) best = node;
  } while ((node = nodes_[node].next) != ring);
  return best;
}

/// Joins two rings by a side that is walked both ways.
void Triangulator::bridge(uint32_t outer, uint32_t inner) {
  const auto inner_again = uint32_t(nodes_.size()), outer_again = inner_again + 1;
  const RingNode old_outer = nodes_[outer], old_inner = nodes_[inner];
  nodes_.push_back({old_inner.point, old_inner.corner, old_inner.previous, outer_again});
  nodes_.push_back({old_outer.point, old_outer.corner, inner_again, old_outer.next});
  nodes_[old_inner.previous].next = inner_again;
  nodes_[old_outer.next].previous = outer_again;
  nodes_[outer].next = inner;
  nodes_[inner].previous = outer;
}

void Triangulator::fill(std::span<const uint32_t> region, bool pinched,
                        std::vector<Triangle>& triangles) {
  nodes_.clear();
  holes_.clear();
  uint32_t ring = link(loops_[region[0]], triangles);
  for (const uint32_t loop : region.subspan(1))
    if (const uint32_t hole = link(loops_[loop], triangles); hole != kNone) holes_.push_back(hole);
  std::sort(holes_.begin(), holes_.end(), [&](uint32_t a, uint32_t b) {
    return std::pair(nodes_[a].point.x, a) > std::pair(nodes_[b].point.x, b);
  });
  for (const uint32_t hole : holes_) {
    if (ring == kNone)
      ring = hole;
    else
      bridge(visible_from(ring, nodes_[hole].point), hole);
  }
  if (ring == kNone) return;
  if (!pinched) return ears_.fill(nodes_, ring, triangles);
  for (const uint32_t lobe : split_at_pinches(nodes_, ring, triangles))
    ears_.fill(nodes_, lobe, triangles);
}

}  // namespace rubble::cutting
