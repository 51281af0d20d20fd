#include "collection/pieces.hpp"

namespace rubble::cutting {
namespace {

/// Returns where they went.
template <class Row>
Range append(const std::vector<Row>& from, Range rows, std::vector<Row>& to) {
  const Range placed{uint32_t(to.size()), rows.count};
  if (!from.empty()) to.insert(to.end(), from.begin() + rows.first, from.begin() + rows.end());
  return placed;
}

}  // namespace

void append_piece(const CollectionData& from, uint32_t piece, CollectionData& to) {
  const Piece& source = from.pieces[piece];
  Piece copy = source;
  copy.vertices = append(from.mesh.positions, source.vertices, to.mesh.positions);
  append(from.mesh.normals, source.vertices, to.mesh.normals);
  append(from.mesh.colors, source.vertices, to.mesh.colors);
  to.mesh.uv_sets.resize(from.mesh.uv_sets.size());
  for (size_t set = 0; set < from.mesh.uv_sets.size(); ++set)
    append(from.mesh.uv_sets[set], source.vertices, to.mesh.uv_sets[set]);

  copy.triangles = append(from.mesh.triangles, source.triangles, to.mesh.triangles);
  for (uint32_t t = copy.triangles.first; t < copy.triangles.end(); ++t)
    for (uint32_t& vertex : to.mesh.triangles[t])
      vertex += copy.vertices.first - source.vertices.first;
  append(from.mesh.triangle_materials, source.triangles, to.mesh.triangle_materials);
  append(from.mesh.triangle_parts, source.triangles, to.mesh.triangle_parts);
  append(from.triangle_is_interior, source.triangles, to.triangle_is_interior);

  copy.hulls = {uint32_t(to.hulls.size()), source.hulls.count};
  for (const Hull& hull : source.hulls.of(from.hulls))
    to.hulls.push_back({append(from.hull_points, hull.points, to.hull_points)});
  to.pieces.push_back(copy);
}

}  // namespace rubble::cutting
