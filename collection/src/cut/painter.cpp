#include "cut/painter.hpp"

#include <cmath>
#include <map>

namespace rubble::cutting {
namespace {

double area_of(const Mesh& mesh, uint32_t triangle) {
  const auto [a, b, c] = mesh.triangles[triangle];
  const Vec3d corner(mesh.positions[a]);
  return length(cross(Vec3d(mesh.positions[b]) - corner, Vec3d(mesh.positions[c]) - corner)) / 2;
}

/// The label that covers the most of a piece's cut faces, or of its others.
std::optional<uint32_t> commonest(const Parent& parent, const std::vector<uint32_t>& labels,
                                  bool interior) {
  std::map<uint32_t, double> areas;
  for (uint32_t t = parent.piece.triangles.first; t < parent.piece.triangles.end(); ++t)
    if (!labels.empty() && bool(parent.data.triangle_is_interior[t]) == interior)
      areas[labels[t]] += area_of(parent.data.mesh, t);
  if (areas.empty()) return std::nullopt;
  return std::max_element(areas.begin(), areas.end(),
                          [](const auto& a, const auto& b) { return a.second < b.second; })
      ->first;
}

/// That of the piece's cut faces; or what fracturing would have given it some; or its own.
uint32_t interior_material(const Parent& parent) {
  const Mesh& mesh = parent.data.mesh;
  if (const auto inner = commonest(parent, mesh.triangle_materials, true)) return *inner;
  const auto outer = commonest(parent, mesh.triangle_materials, false);
  if (!outer) return 0;
  for (const std::string& name :
       {"interior of " + mesh.materials[*outer].name, std::string("interior")})
    for (uint32_t i = 0; i < mesh.materials.size(); ++i)
      if (mesh.materials[i].name == name) return i;
  return *outer;
}

/// The length that one repeat of a texture covers on the piece's cut faces, or else 1 m.
double texture_size(const Parent& parent) {
  const Mesh& mesh = parent.data.mesh;
  double area = 0, uv_area = 0;
  for (uint32_t t = parent.piece.triangles.first; t < parent.piece.triangles.end(); ++t) {
    if (mesh.uv_sets.empty() || !parent.data.triangle_is_interior[t]) continue;
    const auto uv = [&](int corner) {
      const Vec2 at = mesh.uv_sets[0][mesh.triangles[t][corner]];
      return Vec3d{at.x, at.y, 0};
    };
    area += area_of(mesh, t);
    uv_area += length(cross(uv(1) - uv(0), uv(2) - uv(0))) / 2;
  }
  return area > 0 && uv_area > 0 ? std::sqrt(area / uv_area) : 1;
}

}  // namespace

Painter::Interior Painter::interior_of(const Parent& parent) {
  const std::vector<uint32_t>& parts = parent.data.mesh.triangle_parts;
  const uint32_t inner_part = commonest(parent, parts, true).value_or(0);
  return {interior_material(parent), commonest(parent, parts, false).value_or(inner_part),
          texture_size(parent)};
}

Painter::Painter(const Parent& parent, std::span<const Cell> cells, CollectionData& grown,
                 Origins& origins)
    : parent_(parent),
      cells_(cells),
      source_(parent.data.mesh),
      grown_(grown),
      mesh_(grown.mesh),
      origins_(origins),
      interior_(interior_of(parent)),
      copies_(parent.piece.vertices.count) {}

uint32_t Painter::add_vertex(Vec3d point, uint32_t source) {
  mesh_.positions.push_back(Vec3(point - origin_));
  origins_.vertices.push_back(source);
  return uint32_t(mesh_.positions.size() - 1);
}

uint32_t Painter::outer_vertex(Vec3d point, uint32_t triangle) {
  const Triangle& rows = source_.triangles[triangle];
  const convex::Corners corners = parent_.solid.corners(rows);
  Vec3d weights = max(weights_in(corners, point), Vec3d{});
  weights = weights / (weights.x + weights.y + weights.z);
  const int nearest = largest_axis(weights);
  if (point == corners[nearest]) {
    uint32_t& copy = copies_[rows[nearest] - parent_.piece.vertices.first];
    if (copy >= first_row_) return copy;
    copy = uint32_t(mesh_.positions.size());
  }

  const auto mix = [&](const auto& values, auto member) {
    return float(
        dot(weights, {values[rows[0]].*member, values[rows[1]].*member, values[rows[2]].*member}));
  };
  if (const std::vector<Vec3>& normals = source_.normals; !normals.empty()) {
    const Vec3 sum{mix(normals, &Vec3::x), mix(normals, &Vec3::y), mix(normals, &Vec3::z)};
    mesh_.normals.push_back(length(sum) > 1e-3f ? normalized(sum) : normals[rows[nearest]]);
  }
  for (size_t set = 0; set < source_.uv_sets.size(); ++set)
    mesh_.uv_sets[set].push_back(
        {mix(source_.uv_sets[set], &Vec2::x), mix(source_.uv_sets[set], &Vec2::y)});
  if (const std::vector<Color>& colors = source_.colors; !colors.empty())
    mesh_.colors.push_back({mix(colors, &Color::r), mix(colors, &Color::g), mix(colors, &Color::b),
                            mix(colors, &Color::a)});
  return add_vertex(point, rows[nearest]);
}

/// Both sides of a cut get the same UVs, as the two faces of a real crack match.
uint32_t Painter::inner_vertex(Vec3d point, Vec3d normal) {
  if (!source_.normals.empty()) mesh_.normals.push_back(Vec3(normal));
  const auto [u, v] = axes_across(normal[largest_axis(abs(normal))] > 0 ? normal : -normal);
  const Vec3d offset = (point + Vec3d(parent_.piece.center)) / interior_.texture_size;
  for (std::vector<Vec2>& set : mesh_.uv_sets)
    set.push_back({float(dot(offset, u)), float(dot(offset, v))});
  if (!source_.colors.empty()) mesh_.colors.emplace_back();
  return add_vertex(point, kNone);
}

void Painter::add(const Fragment& fragment, Vec3d origin) {
  origin_ = origin;
  first_row_ = uint32_t(mesh_.positions.size());
  const Range old = parent_.piece.triangles;
  std::vector<Made> made(fragment.points.size());
  for (size_t i = 0; i < fragment.triangles.size(); ++i) {
    const uint32_t tag = fragment.tags[i], source = old.first + tag;
    const bool is_new = tag >= old.count;
    Triangle triangle = fragment.triangles[i];
    for (uint32_t& corner : triangle) {
      const Vec3d point = fragment.points[corner];
      if (made[corner].tag != tag && is_new) {
        const Vec3d across = cells_[tag - old.count].site - cells_[fragment.cell].site;
        made[corner] = {tag, inner_vertex(point, normalized(across))};
      } else if (made[corner].tag != tag) {
        made[corner] = {tag, outer_vertex(point, source)};
      }
      corner = made[corner].row;
    }
    mesh_.triangles.push_back(triangle);
    origins_.triangles.push_back(is_new ? kNone : source);
    grown_.triangle_is_interior.push_back(is_new || parent_.data.triangle_is_interior[source]);
    if (!source_.triangle_materials.empty())
      mesh_.triangle_materials.push_back(is_new ? interior_.material
                                                : source_.triangle_materials[source]);
    if (!source_.triangle_parts.empty())
      mesh_.triangle_parts.push_back(is_new ? interior_.part : source_.triangle_parts[source]);
  }
}

}  // namespace rubble::cutting
