#include "pieces/attributes.hpp"

#include "finish/interior.hpp"

namespace rubble::cutting {
namespace {

/// For each shell, the part that its cut faces belong to: that of the nearest surface. Empty if all
/// are in part 0.
std::vector<uint32_t> parts_of_shells(const Mesh& mesh, const Solid& solid, const Cut& cut,
                                      const Shells& shells) {
  if (mesh.triangle_parts.empty() || mesh.parts.size() == 1) return {};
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

/// For each cap, what takes a place to its U and its V.
std::vector<std::array<Vec3d, 2>> uv_axes_of(const Cut& cut, double texture_size) {
  std::vector<std::array<Vec3d, 2>> axes;
  axes.reserve(cut.caps.size());
  for (const Cut::Cap& cap : cut.caps) {
    const auto [right, down] = axes_across(cap.normal);
    axes.push_back({right * (1 / texture_size), down * (1 / texture_size)});
  }
  return axes;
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
        uv_axes_(uv_axes_of(cut, interior.texture_size)),
        data_(data),
        mesh_(data.mesh) {}

  /// Fills in a piece, whose ranges say where.
  void paint(const Piece& piece, const Layout& layout) const {
    const std::span<const Layout::Vertex> vertices = layout.vertices;
    const Vec3d center(piece.center);
    Vec3* position = mesh_.positions.data() + piece.vertices.first;
    for (const Layout::Vertex vertex : vertices)
      *position++ = Vec3(cut_.points[vertex.point] - center);
    for (uint32_t i = 0; i < vertices.size();) {
      if (patches_.is_cap(vertices[i].patch)) {
        i += paint_cap(vertices.subspan(i), piece.vertices.first + i);
      } else {
        paint_outer(vertices[i], piece.vertices.first + i);
        ++i;
      }
    }
    paint_faces(layout.faces, piece.vertices.first, piece.triangles.first);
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
    const bool is_new = vertex.point >= cut_.first_blend;
    const uint32_t a = shading_.vertex[blend.corner],
                   b = is_new ? shading_.vertex[next_corner(blend.corner)] : a,
                   c = is_new ? shading_.vertex[previous_corner(blend.corner)] : a;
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

  /// Paints the vertices that are in the first one's cap, and returns how many. Both sides of a cap
  /// get the same UVs, as the two faces of a real crack match.
  uint32_t paint_cap(std::span<const Layout::Vertex> vertices, uint32_t row) const {
    const uint32_t patch = vertices[0].patch;
    const Vec3 normal(patches_.cap(patch).normal * (patches_.side(patch) ? -1.0 : 1.0));
    const auto [right, down] = uv_axes_[patches_.cap_index(patch)];
    const Vec3d origin = solid_.extent.center();
    Vec3* normals = &mesh_.normals[row];
    Vec2* uvs = &mesh_.uv_sets[0][row];
    uint32_t count = 0;
    for (; count < vertices.size() && vertices[count].patch == patch; ++count) {
      const Vec3d offset = cut_.points[vertices[count].point] - origin;
      normals[count] = normal;
      uvs[count] = {float(dot(offset, right)), float(dot(offset, down))};
    }
    for (size_t set = 1; set < mesh_.uv_sets.size(); ++set)
      std::copy_n(uvs, count, &mesh_.uv_sets[set][row]);
    return count;
  }

  /// An array at a time, which keeps each loop short.
  void paint_faces(std::span<const Layout::Face> faces, uint32_t shift, uint32_t row) const {
    const auto fill = [&](auto& rows, auto value_of) {
      std::ranges::transform(faces, rows.begin() + row, value_of);
    };
    const auto source_of = [&](uint32_t patch) {
      return solid_.source_triangle[cut_.polygons[patch].triangle];
    };
    fill(mesh_.triangles, [shift](const Layout::Face& face) {
      return Triangle{face.vertices[0] + shift, face.vertices[1] + shift, face.vertices[2] + shift};
    });
    fill(data_.triangle_is_interior,
         [patches = patches_](const Layout::Face& face) { return patches.is_cap(face.patch); });
    fill(mesh_.triangle_materials, [&](const Layout::Face& face) {
      if (patches_.is_cap(face.patch)) return interior_material_;
      return source_.triangle_materials.empty() ? 0
                                                : source_.triangle_materials[source_of(face.patch)];
    });
    if (parts_.empty()) return;
    fill(mesh_.triangle_parts, [&](const Layout::Face& face) {
      return patches_.is_cap(face.patch) ? parts_[shells_.of_patch[face.patch]]
                                         : source_.triangle_parts[source_of(face.patch)];
    });
  }

  const Mesh& source_;
  const Solid& solid_;
  const Shading& shading_;
  const Cut& cut_;
  const Shells& shells_;
  Patches patches_;
  std::vector<uint32_t> parts_;
  uint32_t interior_material_;
  std::vector<std::array<Vec3d, 2>> uv_axes_;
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
  CollectionData data{.pieces = std::vector<Piece>(layouts.size())};
  for (const Layout& layout : layouts) data.pieces[layout.id] = layout.piece;
  uint32_t vertices = 0, triangles = 0;
  for (Piece& piece : data.pieces) {
    piece.vertices.first = std::exchange(vertices, vertices + piece.vertices.count);
    piece.triangles.first = std::exchange(triangles, triangles + piece.triangles.count);
  }
  data.mesh = blank_mesh(mesh, vertices, triangles);
  data.triangle_is_interior.resize(triangles);

  const Painter painter(mesh, solid, shading, cut, shells, interior, data);
  job.for_each(layouts.size(), 4,
               [&](uint32_t i, int) { painter.paint(data.pieces[layouts[i].id], layouts[i]); });
  return data;
}

}  // namespace rubble::cutting
