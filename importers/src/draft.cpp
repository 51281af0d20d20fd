#include "draft.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rubble::importing {
namespace {

// The functions of libm differ in their last bits from one system to the next, so these two use
// arithmetic alone.

Vec2 cosine_and_sine(double angle) {
  angle = std::remainder(angle, 2 * std::numbers::pi);
  double sums[2] = {0, 0}, term = 1;
  for (int k = 0; k < 32; ++k) {
    sums[k % 2] += k % 4 < 2 ? term : -term;
    term *= angle / (k + 1);
  }
  return {float(sums[0]), float(sums[1])};
}

float from_srgb(double value) {
  value = std::clamp(value, 0.0, 1.0);
  if (value <= 0.04045) return float(value / 12.92);
  // x^2.4 is x² times the fifth root of x², which Newton's method finds.
  const double x = (value + 0.055) / 1.055;
  double root = std::sqrt(x);
  for (int i = 0; i < 5; ++i) root = 0.8 * root + 0.2 * x * x / (root * root * root * root);
  return float(x * x * root);
}

/// Appends `more` to an attribute of `count` vertices. Either may be empty, and is then padded.
template <class T>
void append(std::vector<T>& rows, size_t count, const std::vector<T>& more, size_t more_count) {
  if (rows.empty() && more.empty()) return;
  rows.resize(count);
  rows.insert(rows.end(), more.begin(), more.end());
  rows.resize(count + more_count);
}

}  // namespace

Vec3 moved_normal(const Mat3d& linear, Vec3 normal) {
  const Mat3d cofactors{cross(linear.y, linear.z), cross(linear.z, linear.x),
                        cross(linear.x, linear.y)};
  const Vec3 moved(normalized(cofactors * Vec3d(normal)));
  return dot(linear.x, cofactors.x) < 0 ? -moved : moved;
}

UvTransform UvTransform::from_top_left(Vec2 scale, double angle, Vec2 offset) {
  const auto [c, s] = cosine_and_sine(angle);
  return {{scale.x * c, -scale.x * s}, {scale.y * s, scale.y * c}, offset};
}

UvTransform UvTransform::from_bottom_left(Vec2 scale, double angle, Vec2 offset) {
  UvTransform t = from_top_left(scale, angle, {});
  t.offset = {offset.x - t.v.x, 1 - t.v.y - offset.y};
  return t;
}

void Draft::warn(std::string message) {
  constexpr size_t kMaxWarnings = 100;
  if (warnings.size() > kMaxWarnings) return;
  if (std::find(warnings.begin(), warnings.end(), message) != warnings.end()) return;
  if (warnings.size() == kMaxWarnings) message = "further warnings are not shown";
  warnings.push_back(std::move(message));
}

uint32_t Draft::add_material(DraftMaterial material) {
  materials.push_back(std::move(material));
  return uint32_t(materials.size() - 1);
}

uint32_t Draft::add_part(std::string name) {
  mesh.parts.push_back(name.empty() ? path.stem().string() : std::move(name));
  return uint32_t(mesh.parts.size() - 1);
}

void Draft::place(const Mesh& surface, const Affine& transform, uint32_t part) {
  if (surface.triangles.empty()) return;
  if (transform.linear == Mat3d{}) return warn(mesh.parts[part] + " has scale 0 and is left out");
  const size_t first = mesh.positions.size(), count = surface.positions.size();
  if (mesh.triangles.size() + surface.triangles.size() > kMaxTriangles ||
      first + count > 3 * kMaxTriangles) {
    throw BadFile("it has more than " + std::to_string(kMaxTriangles) + " triangles");
  }

  for (const Vec3 p : surface.positions) mesh.positions.push_back(Vec3(transform * Vec3d(p)));
  append(mesh.colors, first, surface.colors, count);
  append(mesh.normals, first, surface.normals, count);
  for (size_t v = first; v < mesh.normals.size(); ++v) {
    mesh.normals[v] = moved_normal(transform.linear, mesh.normals[v]);
  }
  mesh.uv_sets.resize(std::max(mesh.uv_sets.size(), surface.uv_sets.size()));
  for (size_t set = 0; set < mesh.uv_sets.size(); ++set) {
    std::vector<Vec2>& uvs = mesh.uv_sets[set];
    if (set < surface.uv_sets.size()) append(uvs, first, surface.uv_sets[set], count);
    uvs.resize(first + count);
  }

  const bool mirrored = determinant(transform.linear) < 0;
  for (Triangle triangle : surface.triangles) {
    for (uint32_t& corner : triangle) corner += uint32_t(first);
    if (mirrored) std::swap(triangle[1], triangle[2]);
    mesh.triangles.push_back(triangle);
  }
  mesh.triangle_materials.insert(mesh.triangle_materials.end(), surface.triangle_materials.begin(),
                                 surface.triangle_materials.end());
  mesh.triangle_parts.resize(mesh.triangles.size(), part);
}

Color linear_color(double r, double g, double b, double alpha) {
  return {from_srgb(r), from_srgb(g), from_srgb(b), float(alpha)};
}

float roughness_of(double shininess) {
  // The Beckmann slope is sqrt(2 / (n + 2)) (Walter et al. 2007), and roughness is its root.
  return float(std::sqrt(std::sqrt(2 / (std::max(shininess, 0.0) + 2))));
}

}  // namespace rubble::importing
