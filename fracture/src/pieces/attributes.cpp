#include "pieces/attributes.hpp"

#include "finish/interior.hpp"

namespace rubble::cutting {
namespace {

/// For each shell, the part that its cut faces belong to: that of the nearest surface.
std::vector<uint32_t> parts_of_shells(const Mesh& mesh, const Solid& solid, const Cut& cut,
                                      const Shells& shells) {
  if (mesh.triangle_parts.empty()) return {};
  const Patches patches(cut);
  std::vector<uint32_t> parts(shells.all.size(), kNone), queue;
  for (uint32_t shell = 0; shell < parts.size(); ++shell) {
    const uint32_t patch = shells.patches[shell][0];
    if (patches.is_cap(patch)) continue;
    parts[shell] = mesh.triangle_parts[solid.source_triangle[cut.polygons[patch].triangle]];
    queue.push_back(shell);
  }
  for (size_t i = 0; i < queue.size(); ++i) {
    for (const uint32_t patch : shells.patches[queue[i]]) {
      if (!patches.is_cap(patch)) continue;
      const uint32_t other = shells.of_patch[patches.other_side(patch)];
      if (parts[other] != kNone) continue;
      parts[other] = parts[queue[i]];
      queue.push_back(other);
    }
  }
  return parts;
}

class Painter {
 public:
  Painter(const Mesh& source, const Solid& solid, const Shading& shading, const Cut& cut,
          const Shells& shells, const Interior& interior, CollectionData& data)
      : source_(source),
        solid_(solid),
        shading_(shading),
        cut_(cut),
        shells_(shells),
        patches_(cut),
        parts_(parts_of_shells(source, solid, cut, shells)),
        interior_material_(add_interior(data.mesh, interior)),
        texture_size_(interior.texture_size),
        data_(data),
        mesh_(data.mesh) {}

  /// Fills in a piece, whose ranges say where, from its rows of a layout.
  void paint(const Piece& piece, const Piece& planned, const Layout& layout) const {
    const std::span<const Layout::Vertex> vertices = planned.vertices.of(layout.vertices);
    for (uint32_t i = 0; i < vertices.size(); ++i)
      mesh_.positions[piece.vertices.first + i] =
          Vec3(cut_.points[vertices[i].point] - Vec3d(piece.center));
    for (uint32_t begin = 0, end = 0; begin < vertices.size(); begin = end) {
      while (end < vertices.size() && vertices[end].patch == vertices[begin].patch) ++end;
      const auto run = vertices.subspan(begin, end - begin);
      if (patches_.is_cap(run[0].patch))
        paint_cap(run, piece.vertices.first + begin);
      else
        for (uint32_t i = begin; i < end; ++i) paint_outer(vertices[i], piece.vertices.first + i);
    }
    uint32_t row = piece.triangles.first;
    for (const Layout::Face& face : planned.triangles.of(layout.faces))
      paint_face(face, piece.vertices.first - planned.vertices.first, row++);
  }

 private:
  /// A point of a triangle, as seen from one of its corners.
  Cut::Blend blend_in(uint32_t point, uint32_t triangle) const {
    if (point < cut_.first_blend) return {solid_.corner_of(point, triangle), 0, 0};
    const Cut::Blend& blend = cut_.blends[point - cut_.first_blend];
    if (blend.corner / 3 == triangle) return blend;
    return {next_corner(solid_.twin[blend.corner]), 0, blend.next};
  }

  void paint_outer(Layout::Vertex vertex, uint32_t row) const {
    const uint32_t triangle = cut_.polygons[vertex.patch].triangle;
    const Cut::Blend blend = blend_in(vertex.point, triangle);
    const auto mix = [&](auto a, auto b, auto c) {
      return a + (b - a) * blend.next + (c - a) * blend.previous;
    };
    const uint32_t a = shading_.vertex[blend.corner],
                   b = shading_.vertex[next_corner(blend.corner)],
                   c = shading_.vertex[previous_corner(blend.corner)];
    const std::vector<Vec3>& normals = shading_.normals;
    Vec3d normal = mix(Vec3d(normals[a]), Vec3d(normals[b]), Vec3d(normals[c]));
    if (normal == Vec3d{}) normal = solid_.area_vector(triangle);
    mesh_.normals[row] = normal == Vec3d{} ? Vec3{0, 1, 0} : Vec3(normal * (1 / length(normal)));

    const uint32_t i = shading_.source[a], j = shading_.source[b], k = shading_.source[c];
    for (size_t set = 0; set < source_.uv_sets.size(); ++set) {
      const std::vector<Vec2>& uv = source_.uv_sets[set];
      mesh_.uv_sets[set][row] = {mix(uv[i].x, uv[j].x, uv[k].x), mix(uv[i].y, uv[j].y, uv[k].y)};
    }
    if (source_.colors.empty()) return;
    const Color &p = source_.colors[i], &q = source_.colors[j], &r = source_.colors[k];
    const auto channel = [&](float Color::*of) {
      return std::clamp(mix(p.*of, q.*of, r.*of), std::min({p.*of, q.*of, r.*of}),
                        std::max({p.*of, q.*of, r.*of}));
    };
    mesh_.colors[row] = {channel(&Color::r), channel(&Color::g), channel(&Color::b),
                         channel(&Color::a)};
  }

  /// Both sides of a cap get the same UVs, as the two faces of a real crack match.
  void paint_cap(std::span<const Layout::Vertex> vertices, uint32_t row) const {
    const Vec3d normal = patches_.cap(vertices[0].patch).normal;
    const std::array<Vec3d, 2> axes = axes_across(normal);
    for (const Layout::Vertex vertex : vertices) {
      mesh_.normals[row] = Vec3(patches_.side(vertex.patch) ? -normal : normal);
      const Vec3d offset = (cut_.points[vertex.point] - solid_.extent.center()) / texture_size_;
      const Vec2 uv{float(dot(offset, axes[0])), float(dot(offset, axes[1]))};
      for (std::vector<Vec2>& set : mesh_.uv_sets) set[row] = uv;
      ++row;
    }
  }

  void paint_face(const Layout::Face& face, uint32_t shift, uint32_t row) const {
    mesh_.triangles[row] = {face.vertices[0] + shift, face.vertices[1] + shift,
                            face.vertices[2] + shift};
    if (patches_.is_cap(face.patch)) {
      data_.triangle_is_interior[row] = 1;
      mesh_.triangle_materials[row] = interior_material_;
      if (!parts_.empty()) mesh_.triangle_parts[row] = parts_[shells_.of_patch[face.patch]];
      return;
    }
    const uint32_t triangle = solid_.source_triangle[cut_.polygons[face.patch].triangle];
    if (!source_.triangle_materials.empty())
      mesh_.triangle_materials[row] = source_.triangle_materials[triangle];
    if (!parts_.empty()) mesh_.triangle_parts[row] = source_.triangle_parts[triangle];
  }

  const Mesh& source_;
  const Solid& solid_;
  const Shading& shading_;
  const Cut& cut_;
  const Shells& shells_;
  Patches patches_;
  std::vector<uint32_t> parts_;
  uint32_t interior_material_;
  double texture_size_;
  CollectionData& data_;
  Mesh& mesh_;
};

Mesh blank_mesh(const Mesh& source, size_t vertices, size_t triangles) {
  Mesh mesh{.materials = source.materials, .textures = source.textures, .parts = source.parts};
  if (mesh.materials.empty())
    mesh.materials.push_back({.name = "surface", .base_color = {0.8f, 0.8f, 0.8f, 1}});
  mesh.positions.resize(vertices);
  mesh.normals.resize(vertices);
  mesh.uv_sets.resize(std::max<size_t>(1, source.uv_sets.size()));
  for (std::vector<Vec2>& set : mesh.uv_sets) set.resize(vertices);
  if (!source.colors.empty()) mesh.colors.resize(vertices);
  mesh.triangles.resize(triangles);
  mesh.triangle_materials.resize(triangles);
  if (!source.triangle_parts.empty()) mesh.triangle_parts.resize(triangles);
  return mesh;
}

}  // namespace

CollectionData make_surfaces(const Mesh& mesh, const Solid& solid, const Shading& shading,
                             const Cut& cut, const Shells& shells,
                             const std::vector<Layout>& layouts, const Interior& interior,
                             const Job& job) {
  CollectionData data{.pieces = joined(layouts, &Layout::pieces)};
  uint32_t vertices = 0, triangles = 0;
  for (Piece& piece : data.pieces) {
    piece.vertices.first = std::exchange(vertices, vertices + piece.vertices.count);
    piece.triangles.first = std::exchange(triangles, triangles + piece.triangles.count);
  }
  data.mesh = blank_mesh(mesh, vertices, triangles);
  data.triangle_is_interior.resize(triangles);

  const Painter painter(mesh, solid, shading, cut, shells, interior, data);
  const std::vector<uint32_t> first_piece = offsets_of(layouts, &Layout::pieces);
  job.for_each(layouts.size(), 1, [&](uint32_t run, int) {
    for (size_t i = 0; i < layouts[run].pieces.size(); ++i)
      painter.paint(data.pieces[first_piece[run] + i], layouts[run].pieces[i], layouts[run]);
  });
  return data;
}

}  // namespace rubble::cutting
