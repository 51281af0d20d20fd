#include <algorithm>
#include <cmath>
#include <limits>
#include <rubble/shape.hpp>

#include "checker.hpp"
#include "collection/polyhedron.hpp"

namespace rubble {
namespace {

constexpr int kSphereCells = 12;  // Along each edge of the cube that is rounded into a sphere.

bool is_positive(float value) { return std::isfinite(value) && value > 0; }

struct CubeSide {
  Vec3 normal, right, up;
};

constexpr CubeSide kCubeSides[] = {
    {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}}};

/// The cube from -1 to 1, with a grid of cells and the whole image on each side.
Mesh cube_mesh(int cells) {
  Mesh mesh;
  mesh.uv_sets.resize(1);
  const auto across = [&](int step) { return float(2 * step - cells) / float(cells); };
  for (const CubeSide& side : kCubeSides) {
    for (int row = 0; row <= cells; ++row) {
      for (int column = 0; column <= cells; ++column) {
        const auto here = uint32_t(mesh.positions.size());
        // Adding zero turns -0 into 0, so that the sides' shared vertices have the same bits.
        mesh.positions.push_back(side.normal + side.right * across(column) + side.up * across(row) +
                                 Vec3{});
        mesh.normals.push_back(side.normal);
        mesh.uv_sets[0].push_back({float(column) / float(cells), 1 - float(row) / float(cells)});
        if (row == cells || column == cells) continue;
        const uint32_t above = here + cells + 1;
        mesh.triangles.push_back({here, here + 1, above + 1});
        mesh.triangles.push_back({here, above + 1, above});
      }
    }
  }
  return mesh;
}

Mesh box_mesh(const Box& box) {
  Mesh mesh = cube_mesh(1);
  for (Vec3& position : mesh.positions) position = multiply(position, box.size * 0.5f);
  return mesh;
}

Mesh sphere_mesh(const Sphere& sphere) {
  Mesh mesh = cube_mesh(kSphereCells);
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    mesh.normals[i] = normalized(mesh.positions[i]);
    mesh.positions[i] = mesh.normals[i] * sphere.radius;
  }
  return mesh;
}

/// Flat faces, with UVs of one scale: the image is as wide as the hull's diagonal.
Mesh polyhedron_mesh(const Polyhedron& hull) {
  Bounds bounds;
  for (const Vec3 vertex : hull.vertices) bounds.add(vertex);
  const double diagonal = length(Vec3d(bounds.high) - Vec3d(bounds.low));
  Mesh mesh;
  mesh.uv_sets.resize(1);
  for (const Polyhedron::Face& face : hull.faces) {
    const auto corners = face.corners.of(hull.corners);
    const Vec3d origin(hull.vertices[corners[0]]);
    const Vec3d right = normalized(Vec3d(hull.vertices[corners[1]]) - origin);
    const Vec3d down = cross(right, Vec3d(face.normal));
    const auto first = uint32_t(mesh.positions.size());
    for (uint32_t i = 0; i < corners.size(); ++i) {
      const Vec3d offset = (Vec3d(hull.vertices[corners[i]]) - origin) / diagonal;
      mesh.positions.push_back(hull.vertices[corners[i]]);
      mesh.normals.push_back(face.normal);
      mesh.uv_sets[0].push_back({float(dot(offset, right)), float(1 + dot(offset, down))});
      if (i >= 2) mesh.triangles.push_back({first, first + i - 1, first + i});
    }
  }
  return mesh;
}

Result<Polyhedron> hull_of(const Convex& convex, uint32_t max_vertices) {
  if (convex.points.size() < 4)
    return Error{"a convex shape needs at least 4 points, not " +
                 std::to_string(convex.points.size())};
  checks::Checker check;
  check.require_each(convex.points, "point", "of a convex shape is not finite",
                     [](Vec3 point) { return is_finite(point); });
  if (!check.ok()) return check.result().error();
  auto hull = convex_hull(convex.points, max_vertices);
  if (!hull) return Error{"a convex shape is flat: its points lie in one plane"};
  return std::move(*hull);
}

}  // namespace

Result<void> validate(const Shape& shape) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    if (!is_positive(sphere->radius)) return Error{"a sphere's radius must be finite and positive"};
  } else if (const auto* box = std::get_if<Box>(&shape)) {
    if (!is_positive(box->size.x) || !is_positive(box->size.y) || !is_positive(box->size.z))
      return Error{"a box's size must be finite and positive"};
  } else if (const auto* convex = std::get_if<Convex>(&shape)) {
    if (const auto hull = hull_of(*convex, 4); !hull) return hull.error();
  }
  return {};
}

Result<Mesh> to_mesh(const Shape& shape) {
  if (const auto* convex = std::get_if<Convex>(&shape)) {
    const auto hull = hull_of(*convex, std::numeric_limits<uint32_t>::max());
    if (!hull) return hull.error();
    return polyhedron_mesh(*hull);
  }
  if (const auto valid = validate(shape); !valid) return valid.error();
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return sphere_mesh(*sphere);
  if (const auto* box = std::get_if<Box>(&shape)) return box_mesh(*box);
  return Error{"a plane has no mesh: it is endless"};
}

}  // namespace rubble
