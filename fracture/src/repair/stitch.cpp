#include "repair/stitch.hpp"

#include "collection/box_tree.hpp"

namespace rubble::cutting {
namespace {

/// Cracks are closed at these widths in turn, as shares of the diagonal.
constexpr double kCrackWidths[] = {1e-6, 1e-5, 1e-4, 4e-4};
/// A crack is narrower than this share of the edges beside it. Anything wider is detail.
constexpr double kMostOfAnEdge = 0.1;

/// The edges that are in an odd number of triangles, and their vertices.
struct Rims {
  std::vector<uint32_t> corners;  ///< Of every triangle on such an edge.
  std::vector<uint32_t> vertices;
  std::vector<double> shortest;  ///< For each of those vertices, of its open edges.
  uint32_t edge_count = 0;

  explicit Rims(const Surface& surface) {
    const Lists edges = edges_of(surface);
    std::vector<double> least(surface.positions.size(), Extent::kFar);
    for (uint32_t edge = 0; edge < edges.size(); ++edge) {
      if (edges[edge].size() % 2 == 0) continue;
      ++edge_count;
      corners.insert(corners.end(), edges[edge].begin(), edges[edge].end());
      const uint32_t a = surface.vertex[corners.back()],
                     b = surface.vertex[next_corner(corners.back())];
      for (const uint32_t v : {a, b})
        least[v] = std::min(least[v], length(surface.positions[a] - surface.positions[b]));
    }
    for (uint32_t v = 0; v < least.size(); ++v) {
      if (least[v] == Extent::kFar) continue;
      vertices.push_back(v);
      shortest.push_back(least[v]);
    }
  }

  BoxTree tree(const Surface& surface) const {
    std::vector<Extent> points;
    points.reserve(vertices.size());
    for (const uint32_t v : vertices)
      points.push_back({surface.positions[v], surface.positions[v]});
    return BoxTree(points);
  }
};

class Stitcher {
 public:
  explicit Stitcher(Workpiece& work)
      : work_(work),
        rims_(work),
        noise_(std::max(kCrackWidths[0] * work.diagonal(), 2 * work.rounding())) {}

  uint32_t open_edges() const { return rims_.edge_count; }

  void weld(double width) {
    const BoxTree tree = rims_.tree(work_);
    DisjointSets sets(work_.positions.size());
    bool any = false;
    for (uint32_t i = 0; i < rims_.vertices.size(); ++i) {
      const uint32_t keeper = rims_.vertices[i];
      if (sets.root(keeper) != keeper) continue;
      const Vec3d at = work_.positions[keeper];
      tree.for_each_in(Extent{at, at}.grown(reach(i, width)), [&](uint32_t j) {
        const uint32_t other = rims_.vertices[j];
        if (j <= i || sets.root(other) != other ||
            length(work_.positions[other] - at) > reach(j, width))
          return;
        sets.absorb(keeper, other);
        any = true;
      });
    }
    if (!any) return;
    work_.merge_vertices(sets);
    rims_ = Rims(work_);
  }

  /// Splits open edges at the open vertices that lie on them: one edge of each triangle.
  bool split_at_junctions(double width) {
    const BoxTree tree = rims_.tree(work_);
    std::vector<uint8_t> split(work_.triangle_count());
    bool any = false;
    for (const uint32_t corner : rims_.corners) {
      if (split[corner / 3]) continue;
      const std::vector<uint32_t> junctions = junctions_on(corner, tree, width);
      if (junctions.empty()) continue;
      work_.split_edge(corner, junctions);
      split[corner / 3] = any = true;
    }
    if (any) rims_ = Rims(work_);
    return any;
  }

 private:
  double reach(uint32_t rim_vertex, double width) const {
    return std::max(noise_, std::min(width, kMostOfAnEdge * rims_.shortest[rim_vertex]));
  }

  std::vector<uint32_t> junctions_on(uint32_t corner, const BoxTree& tree, double width) const {
    const Vec3d from = work_.position_at(corner), to = work_.position_at(next_corner(corner));
    const Vec3d along = normalized(to - from);
    const double size = length(to - from);
    const double height = 2 * length(work_.area_vector(corner / 3)) / size;
    const Extent box{min(from, to), max(from, to)};
    std::vector<std::pair<double, uint32_t>> found;
    tree.for_each_in(box.grown(std::max(width, noise_)), [&](uint32_t i) {
      const uint32_t v = rims_.vertices[i];
      const Vec3d offset = work_.positions[v] - from;
      const double place = dot(offset, along), limit = reach(i, width);
      if (place > limit && place < size - limit && v != work_.vertex[previous_corner(corner)] &&
          length(cross(offset, along)) < std::min(limit, std::max(noise_, kMostOfAnEdge * height)))
        found.emplace_back(place, v);
    });
    std::sort(found.begin(), found.end());
    std::vector<uint32_t> junctions;
    junctions.reserve(found.size());
    for (const auto& [place, v] : found) junctions.push_back(v);
    return junctions;
  }

  Workpiece& work_;
  Rims rims_;
  double noise_;  // m
};

}  // namespace

uint32_t stitch_cracks(Workpiece& work) {
  Stitcher stitcher(work);
  const uint32_t before = stitcher.open_edges();
  for (const double share : kCrackWidths) stitcher.weld(share * work.diagonal());
  for (const double share : kCrackWidths)
    for (int edge = 0; edge < 3 && stitcher.split_at_junctions(share * work.diagonal());) ++edge;
  return before - std::min(before, stitcher.open_edges());
}

}  // namespace rubble::cutting
