#include "hull/triangle_hull.hpp"

#include <algorithm>
#include <utility>

namespace rubble::hulls {
namespace {

class Builder {
 public:
  Builder(std::span<const Vec3d> points, uint32_t max_vertices, double weld)
      : points_(points), weld_(weld), links_(points.size()) {
    const size_t vertices = std::min<size_t>(points.size(), max_vertices);
    triangles_.reserve(7 * vertices);
    queue_.reserve(2 * vertices);
    visible_.reserve(vertices);
  }

  void start(std::array<uint32_t, 4> corners) {
    auto [a, b, c, d] = corners;
    add_triangle(a, b, c, {});
    if (triangles_[0].height(points_[d]) > 0) std::swap(b, c);
    triangles_.clear();
    add_triangle(a, b, c, {edge_of(1, 0), edge_of(2, 0), edge_of(3, 0)});
    add_triangle(b, a, d, {edge_of(0, 0), edge_of(3, 2), edge_of(2, 1)});
    add_triangle(c, b, d, {edge_of(0, 1), edge_of(1, 2), edge_of(3, 1)});
    add_triangle(a, c, d, {edge_of(0, 2), edge_of(2, 2), edge_of(1, 1)});
    alive_ = 4;
    for (uint32_t point = 0; point < points_.size(); ++point)
      if (!welded(point, a) && !welded(point, b) && !welded(point, c) && !welded(point, d))
        assign(point, 0);
    enqueue(0);
  }

  void grow(uint32_t max_vertices) {
    while (!queue_.empty() && alive_ / 2 + 2 < max_vertices) {
      std::pop_heap(queue_.begin(), queue_.end(), Nearer{*this});
      const uint32_t triangle = queue_.back().second;
      queue_.pop_back();
      if (triangles_[triangle].alive) add_furthest_point(triangle);
    }
  }

  TriangleHull finish() && { return {points_, std::move(triangles_)}; }

 private:
  struct Links {
    uint32_t next_outside;  ///< In its triangle's list.
    uint32_t cone_side;     ///< The new triangle whose horizon edge starts here.
  };

  using Candidate = std::pair<double, uint32_t>;  ///< A triangle, after its furthest height.
  struct Nearer {
    const Builder& builder;
    bool operator()(const Candidate& a, const Candidate& b) const {
      if (a.first != b.first) return a.first < b.first;
      const uint32_t p = builder.triangles_[a.second].furthest;
      const uint32_t q = builder.triangles_[b.second].furthest;
      if (builder.points_[p] == builder.points_[q]) return a.second < b.second;
      return builder.comes_after(q, p);
    }
  };

  bool welded(uint32_t a, uint32_t b) const {
    return length_squared(points_[a] - points_[b]) <= weld_ * weld_;
  }

  void add_triangle(uint32_t a, uint32_t b, uint32_t c, std::array<Edge, 3> twins) {
    const Vec3d normal = cross(points_[b] - points_[a], points_[c] - points_[a]);
    triangles_.push_back({{a, b, c}, twins, points_[a], normal, 1 / length(normal)});
  }

  /// Gives a point to the triangle, from `first` on, that it is furthest above.
  void assign(uint32_t point, uint32_t first) {
    double greatest = 0;
    uint32_t owner = kNone;
    for (uint32_t t = first; t < triangles_.size(); ++t) {
      const double height = triangles_[t].height(points_[point]);
      owner = height > greatest ? t : owner;
      greatest = std::max(greatest, height);
    }
    if (owner == kNone) return;
    HullTriangle& triangle = triangles_[owner];
    links_[point].next_outside = std::exchange(triangle.first_outside, point);
    if (greatest > triangle.furthest_height ||
        (greatest == triangle.furthest_height && comes_after(point, triangle.furthest))) {
      triangle.furthest_height = greatest;
      triangle.furthest = point;
    }
  }

  /// The last of several equally far points is a corner of them, so no vertex is wasted on it.
  bool comes_after(uint32_t a, uint32_t b) const {
    const Vec3d p = points_[a], q = points_[b];
    return p.x != q.x ? p.x > q.x : p.y != q.y ? p.y > q.y : p.z > q.z;
  }

  void enqueue(uint32_t first) {
    for (uint32_t t = first; t < triangles_.size(); ++t) {
      if (triangles_[t].furthest == kNone) continue;
      queue_.emplace_back(triangles_[t].furthest_height, t);
      std::push_heap(queue_.begin(), queue_.end(), Nearer{*this});
    }
  }

  /// Removes the triangles that `apex` sees, and adds one from each edge of the hole to `apex`.
  void replace_visible(uint32_t seen, uint32_t apex) {
    triangles_[seen].alive = false;
    visible_.assign(1, seen);
    for (size_t i = 0; i < visible_.size(); ++i) {
      const auto corners = triangles_[visible_[i]].corners;
      const auto twins = triangles_[visible_[i]].twins;
      for (int side = 0; side < 3; ++side) {
        HullTriangle& neighbour = triangles_[triangle_of(twins[side])];
        if (!neighbour.alive) continue;
        if (neighbour.height(points_[apex]) > 0) {
          neighbour.alive = false;
          visible_.push_back(triangle_of(twins[side]));
          continue;
        }
        const auto added = uint32_t(triangles_.size());
        neighbour.twins[twins[side] % 4] = edge_of(added, 0);
        links_[corners[side]].cone_side = added;
        add_triangle(corners[side], corners[next(side)], apex, {twins[side], kNone, kNone});
      }
    }
  }

  void add_furthest_point(uint32_t triangle) {
    const uint32_t apex = triangles_[triangle].furthest;
    const auto first = uint32_t(triangles_.size());
    replace_visible(triangle, apex);
    for (uint32_t t = first; t < triangles_.size(); ++t) {
      const uint32_t following = links_[triangles_[t].corners[1]].cone_side;
      triangles_[t].twins[1] = edge_of(following, 2);
      triangles_[following].twins[2] = edge_of(t, 1);
    }
    alive_ += triangles_.size() - first - visible_.size();

    for (const uint32_t dead : visible_) {
      for (uint32_t point = triangles_[dead].first_outside, later; point != kNone; point = later) {
        later = links_[point].next_outside;
        if (!welded(point, apex)) assign(point, first);
      }
    }
    enqueue(first);
  }

  std::span<const Vec3d> points_;
  double weld_;
  std::vector<Links> links_;
  std::vector<HullTriangle> triangles_;
  size_t alive_ = 0;
  std::vector<Candidate> queue_;  // A heap.
  std::vector<uint32_t> visible_;
};

}  // namespace

TriangleHull triangle_hull(std::span<const Vec3d> points, std::array<uint32_t, 4> tetrahedron,
                           uint32_t max_vertices, double weld) {
  Builder builder(points, max_vertices, weld);
  builder.start(tetrahedron);
  builder.grow(max_vertices);
  return std::move(builder).finish();
}

}  // namespace rubble::hulls
