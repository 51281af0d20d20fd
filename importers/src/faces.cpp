#include "faces.hpp"

#include <algorithm>

#include "polygon.hpp"

namespace rubble::importing {
namespace {

/// Gives every corner a vertex of its own.
void separate_corners(Mesh& mesh, const std::vector<uint32_t>& corners) {
  const auto spread = [&](auto& rows) {
    if (rows.empty()) return;
    std::remove_reference_t<decltype(rows)> copies(corners.size());
    for (size_t i = 0; i < corners.size(); ++i) copies[i] = rows[corners[i]];
    rows = std::move(copies);
  };
  spread(mesh.positions);
  spread(mesh.normals);
  spread(mesh.colors);
  for (std::vector<Vec2>& uvs : mesh.uv_sets) spread(uvs);
}

}  // namespace

void add_faces(const Faces& faces, Draft& draft) {
  Mesh& mesh = draft.mesh;
  // Some tools write colours for both, and leave white those that were not painted.
  const bool paint = !faces.colors.empty() && std::all_of(mesh.colors.begin(), mesh.colors.end(),
                                                          [](Color c) { return c == Color{}; });
  if (paint) mesh.colors.clear();
  const bool separate = paint || !faces.uvs.empty();
  if (separate) separate_corners(mesh, faces.corners);
  if (!faces.uvs.empty()) mesh.uv_sets = {faces.uvs};

  std::vector<uint32_t> corners;
  uint32_t next = 0;
  for (size_t f = 0; f < faces.sizes.size(); ++f) {
    corners.resize(faces.sizes[f]);
    for (uint32_t& corner : corners) {
      corner = separate ? next : faces.corners[next];
      ++next;
    }
    if (corners.size() < 3) draft.warn("points and lines are left out");
    add_polygon(mesh, corners);
    if (paint) mesh.colors.resize(next, faces.colors[f]);
    if (!faces.materials.empty()) {
      mesh.triangle_materials.resize(mesh.triangles.size(), faces.materials[f]);
    }
  }
}

std::vector<Color> to_colors(const std::vector<RawColor>& colors) {
  float brightest = 0, most_opaque = 0;
  for (const RawColor& c : colors) {
    brightest = std::max({brightest, c[0], c[1], c[2]});
    most_opaque = std::max(most_opaque, c[3]);
  }
  // Not 1, which rounding can carry a fraction past.
  const auto share = [](float value, float greatest) {
    return value < 0 ? 1.0 : greatest >= 2 ? value / 255.0 : value;
  };
  std::vector<Color> result;
  result.reserve(colors.size());
  for (const RawColor& c : colors) {
    result.push_back(linear_color(share(c[0], brightest), share(c[1], brightest),
                                  share(c[2], brightest), share(c[3], most_opaque)));
  }
  return result;
}

std::string no_such_vertex(int64_t index, int64_t count) {
  return "a face uses vertex " + std::to_string(index) + ", but there are " + std::to_string(count);
}

}  // namespace rubble::importing
