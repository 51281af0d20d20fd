#include "likeness.hpp"

#include <numbers>

#include "collection/box_tree.hpp"
#include "core/random.hpp"

namespace rubble::test {
namespace {

using cutting::Extent;

struct Face {
  Vec3d a, b, c;

  Vec3d normal() const { return cross(b - a, c - a); }

  /// Of a point in its plane.
  bool contains(Vec3d p) const {
    const Vec3d n = normal();
    return n != Vec3d{} && dot(cross(b - a, p - a), n) >= 0 && dot(cross(c - b, p - b), n) >= 0 &&
           dot(cross(a - c, p - c), n) >= 0;
  }

  bool is_hit(Vec3d start, Vec3d direction) const {
    const double reach = dot(a - start, normal()) / dot(direction, normal());
    return reach > 0 && contains(start + direction * reach);
  }

  double distance(Vec3d p) const {
    const Vec3d n = normalized(normal());
    if (contains(p - n * dot(p - a, n))) return std::abs(dot(p - a, n));
    const auto to_edge = [&](Vec3d from, Vec3d to) {
      const double along = dot(p - from, to - from) / length_squared(to - from);
      return length(from + (to - from) * (along > 0 ? std::min(along, 1.0) : 0) - p);
    };
    return std::min({to_edge(a, b), to_edge(b, c), to_edge(c, a)});
  }
};

Face face_of(const Mesh& mesh, uint32_t triangle, Vec3 offset = {}) {
  const auto at = [&](int k) {
    return Vec3d(mesh.positions[mesh.triangles[triangle][k]]) + Vec3d(offset);
  };
  return {at(0), at(1), at(2)};
}

cutting::BoxTree tree_of(const std::vector<Face>& faces) {
  std::vector<Extent> boxes;
  boxes.reserve(faces.size());
  for (const auto& [a, b, c] : faces) boxes.push_back({min(a, min(b, c)), max(a, max(b, c))});
  return cutting::BoxTree(boxes);
}

bool crosses(const Extent& box, Vec3d start, Vec3d direction) {
  double enter = 0, leave = Extent::kFar;
  for (int axis = 0; axis < 3; ++axis) {
    const double a = (box.low[axis] - start[axis]) / direction[axis],
                 b = (box.high[axis] - start[axis]) / direction[axis];
    enter = std::max(enter, std::min(a, b));
    leave = std::min(leave, std::max(a, b));
  }
  return enter <= leave;
}

/// By the generalised winding number (Jacobson, Kavan and Sorkine-Hornung, 2013).
bool is_inside(const Mesh& mesh, Vec3d point) {
  double angle = 0;
  for (uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const Face face = face_of(mesh, t);
    const Vec3d a = normalized(face.a - point), b = normalized(face.b - point),
                c = normalized(face.c - point);
    angle += 2 * std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return angle > 2 * std::numbers::pi;
}

/// Points just in front of the surface, spread by area, from which some ray gets away.
std::vector<Vec3d> visible_points(const Mesh& mesh, uint32_t count) {
  std::vector<Face> faces;
  std::vector<double> areas{0};
  for (uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    faces.push_back(face_of(mesh, t));
    areas.push_back(areas.back() + length(faces.back().normal()));
  }
  const cutting::BoxTree tree = tree_of(faces);
  const double lift = 1e-6 * length(bounds_of(mesh).size());
  Random random(7);
  std::vector<Vec3d> points;
  for (uint32_t i = 0; i < count; ++i) {
    const auto after = std::upper_bound(areas.begin(), areas.end(), random.unit() * areas.back());
    const Face& face = faces[after - areas.begin() - 1];
    const double u = std::sqrt(random.unit()), v = random.unit();
    const Vec3d point = face.a + (face.b - face.a) * u + (face.c - face.b) * (u * v);
    const Vec3d normal = normalized(face.normal()), start = point + normal * lift;
    for (int ray = 0; ray < 8; ++ray) {
      const Vec3d direction = normal + Vec3d(random.direction());
      if (tree.any([&](const Extent& box) { return crosses(box, start, direction); },
                   [&](uint32_t t) { return faces[t].is_hit(start, direction); }))
        continue;
      points.push_back(start);
      break;
    }
  }
  return points;
}

}  // namespace

double likeness(const Mesh& mesh, const Collection& collection, double tolerance) {
  const double distance = tolerance * length(bounds_of(mesh).size());
  const CollectionData& data = collection.data();
  std::vector<Face> faces;
  for (const Piece& piece : data.pieces)
    for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t)
      if (!data.triangle_is_interior[t]) faces.push_back(face_of(data.mesh, t, piece.center));
  const cutting::BoxTree tree = tree_of(faces);
  const auto is_near = [&](Vec3d point) {
    return tree.any([&](const Extent& box) { return box.grown(distance).contains(point); },
                    [&](uint32_t t) { return faces[t].distance(point) <= distance; });
  };
  double kept = 0, lost = 0;
  for (const Vec3d point : visible_points(mesh, 2000)) {
    if (is_near(point))
      ++kept;
    else
      lost += !is_inside(mesh, point);
  }
  return kept / (kept + lost);
}

}  // namespace rubble::test
