#include "pieces/layout.hpp"

#include "collection/mass.hpp"

namespace rubble::cutting {
namespace {

class Planner {
 public:
  Planner(const Solid& solid, const Shading& shading, const Cut& cut, const Shells& shells,
          const Grouping& grouping)
      : solid_(solid),
        shading_(shading),
        cut_(cut),
        shells_(shells),
        grouping_(grouping),
        patches_(cut),
        shared_(shading.source.size() + 2 * cut.blends.size()) {}

  void add(uint32_t piece, Layout& layout) {
    piece_ = piece;
    vertices_.clear();
    faces_.clear();
    point_triangles_.clear();
    for (const uint32_t shell : grouping_.shells[piece])
      for (const uint32_t patch : shells_.patches[shell])
        if (!is_inner_wall(patch)) add_patch(patch, uint32_t(layout.vertices.size()));

    const MassProperties mass = mass_properties(cut_.points, point_triangles_);
    layout.pieces.push_back({Vec3(mass.center),
                             float(mass.volume),
                             rounded_gyration(mass.gyration),
                             {uint32_t(layout.vertices.size()), uint32_t(vertices_.size())},
                             {uint32_t(layout.faces.size()), uint32_t(faces_.size())}});
    layout.vertices.insert(layout.vertices.end(), vertices_.begin(), vertices_.end());
    layout.faces.insert(layout.faces.end(), faces_.begin(), faces_.end());
  }

 private:
  struct Shared {
    uint32_t piece = kNone, vertex = 0;
  };

  bool is_inner_wall(uint32_t patch) const {
    return patches_.is_cap(patch) &&
           grouping_.of_shell[shells_.of_patch[patches_.other_side(patch)]] == piece_;
  }

  /// Polygons share a vertex where they have the same point with the same attributes.
  Shared& shared_vertex(uint32_t point, uint32_t triangle) {
    if (point < cut_.first_blend)
      return shared_[shading_.vertex[solid_.corner_of(point, triangle)]];
    const uint32_t blend = point - cut_.first_blend, corner = cut_.blends[blend].corner;
    const auto across_seam = [&] {
      const uint32_t twin = solid_.twin[corner];
      return shading_.vertex[corner] != shading_.vertex[next_corner(twin)] ||
             shading_.vertex[twin] != shading_.vertex[next_corner(corner)];
    };
    return shared_[shading_.source.size() + 2 * blend + (corner / 3 != triangle && across_seam())];
  }

  uint32_t vertex_for(uint32_t point, uint32_t patch) {
    const auto fresh = uint32_t(vertices_.size());
    if (!patches_.is_cap(patch)) {
      Shared& shared = shared_vertex(point, cut_.polygons[patch].triangle);
      if (shared.piece == piece_) return shared.vertex;
      shared = {piece_, fresh};
    }
    vertices_.push_back({point, patch});
    return fresh;
  }

  void add_patch(uint32_t patch, uint32_t first_vertex) {
    const std::span<const uint32_t> points = patches_.points(patch);
    if (patch_vertices_.size() < points.size()) patch_vertices_.resize(points.size());
    std::fill_n(patch_vertices_.begin(), points.size(), kNone);
    const auto vertex_at = [&](uint32_t corner) {
      uint32_t& vertex = patch_vertices_[corner];
      if (vertex == kNone) vertex = first_vertex + vertex_for(points[corner], patch);
      return vertex;
    };
    patches_.for_each_triangle(patch, [&](const Triangle& t) {
      faces_.push_back({{vertex_at(t[0]), vertex_at(t[1]), vertex_at(t[2])}, patch});
      point_triangles_.push_back({points[t[0]], points[t[1]], points[t[2]]});
    });
  }

  const Solid& solid_;
  const Shading& shading_;
  const Cut& cut_;
  const Shells& shells_;
  const Grouping& grouping_;
  Patches patches_;
  std::vector<Shared> shared_;  // For each shading vertex, then twice for each blend.

  // Of the piece at hand.
  uint32_t piece_ = kNone;
  std::vector<Layout::Vertex> vertices_;
  std::vector<Layout::Face> faces_;
  std::vector<Triangle> point_triangles_;
  std::vector<uint32_t> patch_vertices_;
};

}  // namespace

std::vector<Layout> lay_out(const Solid& solid, const Shading& shading, const Cut& cut,
                            const Shells& shells, const Grouping& grouping, const Job& job) {
  auto planners = job.scratch<Planner>(solid, shading, cut, shells, grouping);
  return job.collect<Layout>(
      grouping.shells.size(), 4,
      [&](uint32_t piece, Layout& layout, int worker) { planners[worker].add(piece, layout); });
}

}  // namespace rubble::cutting
