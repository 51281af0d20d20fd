#include "collection/flat/ear_clipper.hpp"

#include <algorithm>

namespace rubble::cutting {
namespace {

constexpr int kSizeBits = 61;
constexpr uint64_t kClipped = UINT64_MAX;
// A convex ring with more corners than this would make a fan of needles.
constexpr uint32_t kLargestFan = 8;
// How often to look again for a sound ear, which bounds the time spent on a tangled ring.
constexpr int kSecondLooks = 16;

/// Whether a triangle of this doubled area is lower than `height` over the side from a to b.
bool is_lower(int64_t area, PlanePoint a, PlanePoint b, double height) {
  return double(area) * double(area) < height * height * double(distance_squared(a, b));
}

}  // namespace

bool EarClipper::is_clearly_convex(uint32_t node) const {
  const PlanePoint a = nodes_[nodes_[node].previous].point, c = nodes_[nodes_[node].next].point;
  const int64_t area = turn(a, nodes_[node].point, c);
  return area > 0 && !is_lower(area, a, c, tolerance_);
}

EarClipper::Grade EarClipper::grade(uint32_t node) const {
  const PlanePoint a = nodes_[nodes_[node].previous].point, b = nodes_[node].point,
                   c = nodes_[nodes_[node].next].point;
  const int64_t area = turn(a, b, c);
  if (area <= 0) return Grade::Unsound;
  // An ear with a very short side is about to collapse, and does no harm.
  const bool collapses =
      double(std::min(distance_squared(a, b), distance_squared(b, c))) < tolerance_ * tolerance_;
  Grade grade = !collapses && is_lower(area, a, c, tolerance_) ? Grade::Flat : Grade::Good;

  const auto margin = int64_t(tolerance_);
  const int64_t left = std::min({a.x, b.x, c.x}) - margin,
                right = std::max({a.x, b.x, c.x}) + margin;
  const int64_t low = std::min({a.y, b.y, c.y}) - margin, high = std::max({a.y, b.y, c.y}) + margin;
  auto blocker =
      std::partition_point(blockers_.begin(), blockers_.end(),
                           [left](const Blocker& other) { return other.point.x < left; });
  for (; blocker != blockers_.end() && blocker->point.x <= right; ++blocker) {
    const PlanePoint p = blocker->point;
    if (p.y < low || p.y > high || ranks_[blocker->node] == kClipped) continue;
    if (p == a || p == b || p == c || turn(a, b, p) < 0 || turn(b, c, p) < 0) continue;
    const int64_t depth = turn(c, a, p);
    if (depth >= 0) return Grade::Unsound;
    if (!collapses && is_lower(depth, a, c, tolerance_)) grade = std::max(grade, Grade::Grazing);
  }
  return grade;
}

EarClipper::Ear EarClipper::rate(uint32_t node) {
  const PlanePoint a = nodes_[nodes_[node].previous].point, c = nodes_[nodes_[node].next].point;
  const Grade quality = grade(node);
  // Short diagonals make well-shaped triangles, and a small unsound one does the least harm.
  const int64_t size =
      quality == Grade::Unsound ? std::abs(turn(a, nodes_[node].point, c)) : distance_squared(a, c);
  ranks_[node] = uint64_t(quality) << kSizeBits | uint64_t(size);
  return {ranks_[node], node};
}

void EarClipper::rate_all(uint32_t start) {
  blockers_.clear();
  heap_.clear();
  uint32_t node = start;
  do {
    ranks_[node] = 0;
    if (!is_clearly_convex(node)) blockers_.push_back({nodes_[node].point, node});
  } while ((node = nodes_[node].next) != start);
  std::sort(blockers_.begin(), blockers_.end(), [](const Blocker& a, const Blocker& b) {
    return std::pair(a.point.x, a.node) < std::pair(b.point.x, b.node);
  });
  do heap_.push_back(rate(node));
  while ((node = nodes_[node].next) != start);
  std::make_heap(heap_.begin(), heap_.end());
}

void EarClipper::clip(uint32_t node, std::vector<Triangle>& triangles) {
  const RingNode& ear = nodes_[node];
  triangles.push_back({nodes_[ear.previous].corner, ear.corner, nodes_[ear.next].corner});
  nodes_[ear.previous].next = ear.next;
  nodes_[ear.next].previous = ear.previous;
}

void EarClipper::fill(std::span<RingNode> nodes, uint32_t start, std::vector<Triangle>& triangles) {
  nodes_ = nodes;
  uint32_t count = 0, node = start;
  bool convex = true;
  do convex = ++count <= kLargestFan && convex && is_clearly_convex(node);
  while ((node = nodes[node].next) != start);
  if (convex || count <= 3) {
    for (; count >= 3; --count) clip(nodes[start].next, triangles);
    return;
  }

  ranks_.resize(nodes.size());
  rate_all(start);
  uint32_t rated_at = count;
  for (int looks = 0; count > 3;) {
    std::pop_heap(heap_.begin(), heap_.end());
    const Ear ear = heap_.back();
    heap_.pop_back();
    if (ear.rank != ranks_[ear.node]) continue;
    if (Grade(ear.rank >> kSizeBits) == Grade::Unsound && rated_at != count &&
        looks++ < kSecondLooks) {
      rate_all(ear.node);
      rated_at = count;
      continue;
    }
    clip(ear.node, triangles);
    ranks_[ear.node] = kClipped;
    start = nodes[ear.node].next;
    if (--count == 3) break;
    for (const uint32_t neighbour : {nodes[ear.node].previous, start}) {
      const uint64_t old_rank = ranks_[neighbour];
      if (rate(neighbour).rank == old_rank) continue;
      heap_.push_back({ranks_[neighbour], neighbour});
      std::push_heap(heap_.begin(), heap_.end());
    }
  }
  clip(start, triangles);
}

}  // namespace rubble::cutting
