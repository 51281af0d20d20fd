#include "subdivide/fragments.hpp"

#include "piece_by_piece.hpp"

namespace rubble::cutting {
namespace {

/// A vertex comes from the nearest corner of a triangle that it was cut from.
Origins trace_back(const CollectionData& fragments, const Mesh& source) {
  const Mesh& mesh = fragments.mesh;
  Origins origins{std::vector<uint32_t>(mesh.positions.size(), kNone),
                  std::vector<uint32_t>(mesh.triangles.size(), kNone)};
  for (const Piece& piece : fragments.pieces) {
    for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t) {
      if (fragments.triangle_is_interior[t]) continue;
      origins.triangles[t] = mesh.triangle_parts[t];
      const Triangle& corners = source.triangles[origins.triangles[t]];
      for (const uint32_t vertex : mesh.triangles[t]) {
        const auto distance = [&](uint32_t corner) {
          return length_squared(piece.center + mesh.positions[vertex] - source.positions[corner]);
        };
        origins.vertices[vertex] =
            *std::min_element(corners.begin(), corners.end(),
                              [&](uint32_t a, uint32_t b) { return distance(a) < distance(b); });
      }
    }
  }
  return origins;
}

/// What the new centres lose to rounding is made up in the vertices, so no surface moves.
void move_by(CollectionData& data, Vec3 offset) {
  for (Piece& piece : data.pieces) {
    // Knuth's exact sum.
    const Vec3 before = std::exchange(piece.center, piece.center + offset);
    const Vec3 added = piece.center - before;
    const Vec3 lost = (before - (piece.center - added)) + (offset - added);
    const auto correct = [&](std::vector<Vec3>& points, Range rows) {
      for (uint32_t i = rows.first; i < rows.end(); ++i) points[i] += lost;
    };
    correct(data.mesh.positions, piece.vertices);
    for (const Hull& hull : piece.hulls.of(data.hulls)) correct(data.hull_points, hull.points);
  }
  for (Bond& bond : data.bonds) bond.center += offset;
}

}  // namespace

Mesh traceable_mesh(const CollectionData& data, uint32_t piece) {
  std::vector<uint32_t> rows(data.pieces[piece].triangles.count);
  std::iota(rows.begin(), rows.end(), data.pieces[piece].triangles.first);
  Mesh mesh = excerpt(data.mesh, rows);
  mesh.triangle_materials.clear();
  mesh.triangle_parts = std::move(rows);
  return mesh;
}

Origins adopt(CollectionData& fragments, const CollectionData& data, uint32_t piece,
              CutMaterial material) {
  Origins origins = trace_back(fragments, data.mesh);
  move_by(fragments, data.pieces[piece].center);

  Mesh& mesh = fragments.mesh;
  const Mesh& source = data.mesh;
  for (size_t t = 0; t < mesh.triangles.size(); ++t) {
    const uint32_t row = mesh.triangle_parts[t];  // For a new face, that of an old one near it.
    const bool is_new = fragments.triangle_is_interior[t];
    fragments.triangle_is_interior[t] |= data.triangle_is_interior[row];
    if (!source.triangle_parts.empty()) mesh.triangle_parts[t] = source.triangle_parts[row];
    if (!source.triangle_materials.empty())
      mesh.triangle_materials[t] = is_new ? material.index : source.triangle_materials[row];
  }
  if (source.triangle_parts.empty()) mesh.triangle_parts.clear();
  if (source.triangle_materials.empty()) mesh.triangle_materials.clear();
  if (source.normals.empty()) mesh.normals.clear();
  mesh.uv_sets.resize(source.uv_sets.size());
  for (std::vector<Vec2>& set : mesh.uv_sets)
    for (size_t v = 0; v < set.size(); ++v)
      if (origins.vertices[v] == kNone)
        set[v] = {set[v].x * material.uv_scale, set[v].y * material.uv_scale};
  return origins;
}

}  // namespace rubble::cutting
