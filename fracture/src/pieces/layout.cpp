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
    make_room();
    vertex_count_ = face_count_ = 0;
    for (const uint32_t shell : grouping_.shells[piece]) {
      for (const uint32_t patch : shells_.patches[shell]) {
        if (!patches_.is_cap(patch))
          add_polygon(patch);
        else if (!is_inner_wall(patch))
          add_cap(patch);
      }
    }

    const MassProperties mass =
        mass_properties(cut_.points, std::span(point_triangles_).first(face_count_));
    layout.id = piece;
    layout.piece = {Vec3(mass.center),
                    float(mass.volume),
                    rounded_gyration(mass.gyration),
                    {0, vertex_count_},
                    {0, face_count_}};
    layout.vertices.assign(vertices_.begin(), vertices_.begin() + vertex_count_);
    layout.faces.assign(faces_.begin(), faces_.begin() + face_count_);
  }

 private:
  struct Shared {
    uint32_t owner = kNone;  ///< The piece or cap that last used it.
    uint32_t vertex = 0;
  };

  bool is_inner_wall(uint32_t patch) const {
    return grouping_.of_shell[shells_.of_patch[patches_.other_side(patch)]] == piece_;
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

  /// Also starts fetching the patches' rows, which are scattered.
  void make_room() {
    size_t vertices = 1, faces = 0;
    for (const uint32_t shell : grouping_.shells[piece_]) {
      for (const uint32_t patch : shells_.patches[shell]) {
        const std::span<const uint32_t> points = patches_.points(patch);
        __builtin_prefetch(points.data());
        vertices += points.size();
        if (patches_.is_cap(patch)) {
          const auto triangles = patches_.cap(patch).triangles.of(cut_.cap_triangles);
          __builtin_prefetch(triangles.data());
          faces += triangles.size();
        } else {
          faces += points.size();
        }
      }
    }
    vertices_.resize(std::max(vertices_.size(), vertices));
    cap_vertices_.resize(vertices_.size());
    faces_.resize(std::max(faces_.size(), faces));
    point_triangles_.resize(faces_.size());
  }

  /// `vertex_of(corner)` is where the corner's vertex is remembered. Whether it is new cannot be
  /// predicted, so a vertex is always written, and counted only if it is.
  template <class VertexOf>
  void add_triangles(uint32_t patch, uint32_t owner, const VertexOf& vertex_of) {
    const std::span<const uint32_t> points = patches_.points(patch);
    uint32_t vertices = vertex_count_, faces = face_count_;
    const auto vertex_at = [&](uint32_t corner) {
      Shared& shared = vertex_of(corner);
      const auto is_new = uint32_t(shared.owner != owner);
      const uint32_t vertex = shared.vertex + is_new * (vertices - shared.vertex);
      shared = {owner, vertex};
      vertices_[vertices] = {points[corner], patch};
      vertices += is_new;
      return vertex;
    };
    patches_.for_each_triangle(patch, [&](Triangle t) {
      faces_[faces] = {{vertex_at(t[0]), vertex_at(t[1]), vertex_at(t[2])}, patch};
      point_triangles_[faces++] = {points[t[0]], points[t[1]], points[t[2]]};
    });
    vertex_count_ = vertices;
    face_count_ = faces;
  }

  void add_polygon(uint32_t patch) {
    const Cut::Polygon& polygon = cut_.polygons[patch];
    add_triangles(patch, piece_, [&](uint32_t corner) -> Shared& {
      return shared_vertex(cut_.polygon_corners[polygon.corners.first + corner], polygon.triangle);
    });
  }

  void add_cap(uint32_t patch) {
    add_triangles(patch, patch, [&](uint32_t corner) -> Shared& { return cap_vertices_[corner]; });
  }

  const Solid& solid_;
  const Shading& shading_;
  const Cut& cut_;
  const Shells& shells_;
  const Grouping& grouping_;
  Patches patches_;
  std::vector<Shared> shared_;        // For each shading vertex, then twice for each blend.
  std::vector<Shared> cap_vertices_;  // For each corner of a cap.

  // Of the piece at hand. The arrays are longer than the counts.
  uint32_t piece_ = kNone, vertex_count_ = 0, face_count_ = 0;
  std::vector<Layout::Vertex> vertices_;
  std::vector<Layout::Face> faces_;
  std::vector<Triangle> point_triangles_;
};

}  // namespace

std::vector<Layout> lay_out(const Solid& solid, const Shading& shading, const Cut& cut,
                            const Shells& shells, const Grouping& grouping, const Job& job) {
  auto planners = job.scratch<Planner>(solid, shading, cut, shells, grouping);
  std::vector<uint32_t> order;
  for (uint32_t shell = 0; shell < shells.all.size(); ++shell)
    if (const uint32_t piece = grouping.of_shell[shell]; grouping.shells[piece][0] == shell)
      order.push_back(piece);
  std::vector<Layout> layouts(order.size());
  job.for_each(order.size(), 4,
               [&](uint32_t i, int worker) { planners[worker].add(order[i], layouts[i]); });
  return layouts;
}

}  // namespace rubble::cutting
