#include "solid/workpiece.hpp"

#include <bit>

namespace rubble::cutting {

Vec3d barycentric(const std::array<Vec3d, 3>& corners, Vec3d point) {
  const auto [a, b, c] = corners;
  const Vec3d normal = cross(b - a, c - a);
  const Vec3d weights =
      max(Vec3d{dot(normal, cross(b - point, c - point)), dot(normal, cross(c - point, a - point)),
                dot(normal, cross(a - point, b - point))},
          Vec3d{});
  const double sum = weights.x + weights.y + weights.z;
  return sum > 0 ? weights / sum : Vec3d{1, 0, 0};
}

Workpiece::Workpiece(const Mesh& mesh)
    : Surface(weld(mesh)),
      source_(&mesh),
      attributes_{.normals = mesh.normals, .uv_sets = mesh.uv_sets, .colors = mesh.colors},
      source_count_(uint32_t(mesh.positions.size())) {
  for (const uint32_t v : vertex) extent_.add(positions[v]);
}

double Workpiece::rounding() const {
  return 0x1p-23 * largest(max(abs(extent_.low), abs(extent_.high)));
}

uint32_t Workpiece::add_vertex(Vec3d position) {
  positions.push_back(position);
  return uint32_t(positions.size() - 1);
}

uint32_t Workpiece::add_source(Triangle sources, Vec3d weights) {
  const auto mix = [&](const auto& rows, auto member) {
    return float(rows[sources[0]].*member * weights.x + rows[sources[1]].*member * weights.y +
                 rows[sources[2]].*member * weights.z);
  };
  if (auto& rows = attributes_.normals; !rows.empty())
    rows.push_back(normalized(Vec3{mix(rows, &Vec3::x), mix(rows, &Vec3::y), mix(rows, &Vec3::z)}));
  for (auto& rows : attributes_.uv_sets) rows.push_back({mix(rows, &Vec2::x), mix(rows, &Vec2::y)});
  if (auto& rows = attributes_.colors; !rows.empty())
    rows.push_back(
        {mix(rows, &Color::r), mix(rows, &Color::g), mix(rows, &Color::b), mix(rows, &Color::a)});
  return source_count_++;
}

uint32_t Workpiece::source_at(uint32_t triangle, uint32_t vertex_index) {
  const auto [vertices, sources, origin] = face(triangle);
  for (int k = 0; k < 3; ++k)
    if (vertices[k] == vertex_index) return sources[k];
  const auto [entry, is_new] =
      blends_.try_emplace({sources[0], sources[1], sources[2], vertex_index});
  if (is_new)
    entry->second = add_source(sources, barycentric(corners_of(triangle), positions[vertex_index]));
  return entry->second;
}

uint32_t Workpiece::with_normal(uint32_t source, Vec3 normal) {
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  const auto [entry, is_new] =
      renormalled_.try_emplace({source, bits(normal.x), bits(normal.y), bits(normal.z)});
  if (is_new) {
    entry->second = add_source({source, source, source}, {1, 0, 0});
    attributes_.normals.back() = normal;
  }
  return entry->second;
}

Workpiece::Face Workpiece::face(uint32_t triangle) const {
  const uint32_t c = 3 * triangle;
  return {{vertex[c], vertex[c + 1], vertex[c + 2]},
          {source_vertex[c], source_vertex[c + 1], source_vertex[c + 2]},
          source_triangle[triangle]};
}

Workpiece::Face Workpiece::face_within(uint32_t triangle, Triangle vertices) {
  Face face{vertices, {}, source_triangle[triangle]};
  for (int k = 0; k < 3; ++k) face.sources[k] = source_at(triangle, vertices[k]);
  return face;
}

Workpiece::Face Workpiece::new_face(Triangle vertices, Triangle like_corners) {
  const Vec3d a = positions[vertices[0]];
  const Vec3 normal(normalized(cross(positions[vertices[1]] - a, positions[vertices[2]] - a)));
  Face face{vertices, {}, source_triangle[like_corners[0] / 3]};
  for (int k = 0; k < 3; ++k) {
    const uint32_t source = source_vertex[like_corners[k]];
    const bool keep = attributes_.normals.empty() || normal == Vec3{};
    face.sources[k] = keep ? source : with_normal(source, normal);
  }
  return face;
}

Workpiece::Face Workpiece::reversed(Face face) {
  const Vec3d a = positions[face.vertices[0]];
  const Vec3d front = cross(positions[face.vertices[1]] - a, positions[face.vertices[2]] - a);
  if (!attributes_.normals.empty())
    for (uint32_t& source : face.sources)
      if (const Vec3 normal = attributes_.normals[source]; dot(Vec3d(normal), front) > 0)
        source = with_normal(source, -normal);
  std::swap(face.vertices[1], face.vertices[2]);
  std::swap(face.sources[1], face.sources[2]);
  return face;
}

void Workpiece::add(const Face& face) {
  vertex.insert(vertex.end(), face.vertices.begin(), face.vertices.end());
  source_vertex.insert(source_vertex.end(), face.sources.begin(), face.sources.end());
  source_triangle.push_back(face.source_triangle);
}

void Workpiece::set(uint32_t triangle, const Face& face) {
  std::copy_n(face.vertices.begin(), 3, &vertex[3 * triangle]);
  std::copy_n(face.sources.begin(), 3, &source_vertex[3 * triangle]);
  source_triangle[triangle] = face.source_triangle;
}

void Workpiece::split_edge(uint32_t corner, std::span<const uint32_t> vertices) {
  const uint32_t triangle = corner / 3, apex = vertex[previous_corner(corner)];
  uint32_t from = vertex[corner];
  for (const uint32_t to : vertices)
    add(face_within(triangle, {std::exchange(from, to), to, apex}));
  set(triangle, face_within(triangle, {from, vertex[next_corner(corner)], apex}));
}

uint32_t Workpiece::remove(const std::vector<uint8_t>& unwanted) {
  const uint32_t count = triangle_count();
  uint32_t kept = 0;
  for (uint32_t t = 0; t < count; ++t)
    if (t >= unwanted.size() || !unwanted[t]) set(kept++, face(t));
  vertex.resize(3 * kept);
  source_vertex.resize(3 * kept);
  source_triangle.resize(kept);
  return count - kept;
}

void Workpiece::merge_vertices(DisjointSets& sets) {
  for (uint32_t& v : vertex) v = sets.root(v);
  std::vector<uint8_t> collapsed(triangle_count());
  for (uint32_t corner = 0; corner < vertex.size(); ++corner)
    collapsed[corner / 3] |= vertex[corner] == vertex[next_corner(corner)];
  remove(collapsed);
}

Mesh Workpiece::to_mesh() const {
  Mesh mesh{.uv_sets = std::vector<std::vector<Vec2>>(attributes_.uv_sets.size()),
            .materials = source_->materials,
            .textures = source_->textures,
            .parts = source_->parts};
  // A source nearly always has one position, so remembering its last is enough to share vertices.
  std::vector<uint32_t> last_made(source_count_, kNone);
  const auto vertex_for = [&](uint32_t corner) {
    const uint32_t source = source_vertex[corner];
    const Vec3 position(position_at(corner));
    uint32_t& made = last_made[source];
    if (made != kNone && mesh.positions[made] == position) return made;
    mesh.positions.push_back(position);
    if (!attributes_.normals.empty()) mesh.normals.push_back(attributes_.normals[source]);
    if (!attributes_.colors.empty()) mesh.colors.push_back(attributes_.colors[source]);
    for (size_t set = 0; set < mesh.uv_sets.size(); ++set)
      mesh.uv_sets[set].push_back(attributes_.uv_sets[set][source]);
    return made = uint32_t(mesh.positions.size() - 1);
  };
  for (uint32_t t = 0; t < triangle_count(); ++t) {
    mesh.triangles.push_back({vertex_for(3 * t), vertex_for(3 * t + 1), vertex_for(3 * t + 2)});
    if (!source_->triangle_materials.empty())
      mesh.triangle_materials.push_back(source_->triangle_materials[source_triangle[t]]);
    if (!source_->triangle_parts.empty())
      mesh.triangle_parts.push_back(source_->triangle_parts[source_triangle[t]]);
  }
  return mesh;
}

}  // namespace rubble::cutting
