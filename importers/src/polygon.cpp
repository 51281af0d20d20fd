#include "polygon.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <numeric>
#include <vector>

namespace rubble::importing {
namespace {

using Point = std::array<double, 2>;

/// Positive if a, b, c run anticlockwise.
double turn(const Point& a, const Point& b, const Point& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/// The polygon seen along the axis that it faces most, so that it runs anticlockwise.
std::vector<Point> flatten(const Mesh& mesh, std::span<const uint32_t> corners) {
  const auto at = [&](size_t i) {
    const Vec3 p = mesh.positions[corners[i]];
    return is_finite(p) ? Vec3d(p) : Vec3d{};  // Refused later; it must not upset the sorting.
  };
  Vec3d normal;
  for (size_t i = 2; i < corners.size(); ++i) normal += cross(at(i - 1) - at(0), at(i) - at(0));
  const Vec3d size = abs(normal);
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  int u = (axis + 1) % 3, v = (axis + 2) % 3;
  if (normal[axis] < 0) std::swap(u, v);
  std::vector<Point> points(corners.size());
  for (size_t i = 0; i < corners.size(); ++i) points[i] = {at(i)[u], at(i)[v]};
  return points;
}

/// Ear clipping (Meisters 1975). Corners may repeat, as where a slit joins a hole to the outside.
class EarClipper {
 public:
  EarClipper(Mesh& mesh, std::span<const uint32_t> corners)
      : triangles_(mesh.triangles),
        corners_(corners),
        points_(flatten(mesh, corners)),
        ring_(corners.size()),
        left_(uint32_t(corners.size())) {
    for (uint32_t i = 0; i < left_; ++i) ring_[i] = {(i + left_ - 1) % left_, (i + 1) % left_};
    for (const int axis : {0, 1}) {
      sorted_[axis].resize(left_);
      std::iota(sorted_[axis].begin(), sorted_[axis].end(), 0);
      std::stable_sort(sorted_[axis].begin(), sorted_[axis].end(),
                       [&](uint32_t a, uint32_t b) { return points_[a][axis] < points_[b][axis]; });
    }
  }

  void run() {
    // Clipping changes only the neighbours of a simple polygon's ear. Slits can free others, so
    // all are tried again a few times. What is left then crosses itself, and any corner will do.
    constexpr int kRounds = 16;
    for (int round = 0; left_ > 2; ++round) {
      if (round < kRounds) {
        for (uint32_t i = 0, corner = last_; i < left_; ++i) queue(corner = ring_[corner].next);
      } else {
        clip(last_);
      }
      for (; !queue_.empty() && left_ > 2; queue_.pop_front()) {
        const uint32_t corner = queue_.front();
        // One that is queued again waits its turn, which keeps triangles from fanning out.
        if (--ring_[corner].queued == 0 && !ring_[corner].clipped && is_ear(corner)) clip(corner);
      }
    }
  }

 private:
  struct Link {
    uint32_t previous = 0, next = 0, queued = 0;
    bool clipped = false;
  };

  void queue(uint32_t corner) {
    ++ring_[corner].queued;
    queue_.push_back(corner);
  }

  void clip(uint32_t corner) {
    const uint32_t previous = ring_[corner].previous, next = ring_[corner].next;
    triangles_.push_back({corners_[previous], corners_[corner], corners_[next]});
    ring_[corner].clipped = true;
    ring_[previous].next = last_ = next;
    ring_[next].previous = previous;
    --left_;
    queue(previous);
    queue(next);
  }

  /// The corners within a triangle's range on one axis.
  std::span<const uint32_t> within(int axis, const Point& a, const Point& b, const Point& c) const {
    const double low = std::min({a[axis], b[axis], c[axis]});
    const double high = std::max({a[axis], b[axis], c[axis]});
    const std::vector<uint32_t>& order = sorted_[axis];
    const auto first = std::partition_point(order.begin(), order.end(),
                                            [&](uint32_t i) { return points_[i][axis] < low; });
    return {first, std::partition_point(first, order.end(),
                                        [&](uint32_t i) { return points_[i][axis] <= high; })};
  }

  bool is_ear(uint32_t corner) const {
    const Point &a = points_[ring_[corner].previous], &b = points_[corner],
                &c = points_[ring_[corner].next];
    if (a == b || b == c || c == a) return true;
    if (turn(a, b, c) <= 0) return false;
    const auto by_x = within(0, a, b, c), by_y = within(1, a, b, c);
    for (const uint32_t other : by_x.size() < by_y.size() ? by_x : by_y) {
      const Point& p = points_[other];
      if (ring_[other].clipped || p == a || p == b || p == c) continue;
      if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0) return false;
    }
    return true;
  }

  std::vector<Triangle>& triangles_;
  std::span<const uint32_t> corners_;
  std::vector<Point> points_;
  std::vector<Link> ring_;
  std::array<std::vector<uint32_t>, 2> sorted_;
  std::deque<uint32_t> queue_;
  uint32_t left_, last_ = 0;
};

/// Splits from the first corner, as most tools do, unless that folds it.
void add_quad(Mesh& mesh, std::span<const uint32_t> q) {
  const Vec3d a(mesh.positions[q[0]]), b(mesh.positions[q[1]]), c(mesh.positions[q[2]]),
      d(mesh.positions[q[3]]);
  const double first = dot(cross(b - a, c - a), cross(c - a, d - a));
  const size_t i = first > 0 || first >= dot(cross(c - b, d - b), cross(d - b, a - b)) ? 0 : 1;
  mesh.triangles.push_back({q[i], q[i + 1], q[i + 2]});
  mesh.triangles.push_back({q[i], q[i + 2], q[(i + 3) % 4]});
}

}  // namespace

void add_polygon(Mesh& mesh, std::span<const uint32_t> corners) {
  if (corners.size() == 3) mesh.triangles.push_back({corners[0], corners[1], corners[2]});
  if (corners.size() == 4) add_quad(mesh, corners);
  if (corners.size() > 4) EarClipper(mesh, corners).run();
}

}  // namespace rubble::importing
