// Shapes as triangles. Only square roots are used, so the bits are the same everywhere.
#include <algorithm>
#include <cmath>
#include <limits>
#include <rubble/shape.hpp>

#include "collection/polyhedron.hpp"

namespace rubble {
namespace {

constexpr int kSphereCells = 12;      // Along each edge of the cube that is rounded into a sphere.
constexpr double kRoundStep = 0.995;  // A cosine: 64 steps round a capsule.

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

Mesh mesh_of(const Box& box) {
  Mesh mesh = cube_mesh(1);
  for (Vec3& position : mesh.positions) position = multiply(position, box.size * 0.5f);
  return mesh;
}

Mesh mesh_of(const Sphere& sphere) {
  Mesh mesh = cube_mesh(kSphereCells);
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    mesh.normals[i] = normalized(mesh.positions[i]);
    mesh.positions[i] = mesh.normals[i] * sphere.radius;
  }
  return mesh;
}

/// Flat faces, with UVs of one scale: the image is as wide as the hull's diagonal.
Mesh mesh_of(const Polyhedron& hull) {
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

/// Adds the unit vectors after `from`, as far as `to`, by halving the arc between them.
void add_arc(Vec3d from, Vec3d to, std::vector<Vec3d>& directions) {
  if (dot(from, to) >= kRoundStep) return directions.push_back(to);
  const Vec3d middle = normalized(from + to);
  add_arc(from, middle, directions);
  add_arc(middle, to, directions);
}

/// A point of an outline in the xy plane.
struct OutlinePoint {
  Vec3 position, normal;
  double distance = 0;  ///< Along the outline; m.
};

/// Turns an outline, which climbs from the y axis and back to it, about that axis. The image wraps
/// round once.
Mesh revolved(const std::vector<OutlinePoint>& outline) {
  std::vector<Vec3d> circle{{0, 0, 1}};
  for (const Vec3d next : {Vec3d{1, 0, 0}, Vec3d{0, 0, -1}, Vec3d{-1, 0, 0}, Vec3d{0, 0, 1}})
    add_arc(circle.back(), next, circle);
  const auto columns = uint32_t(circle.size());
  Mesh mesh;
  mesh.uv_sets.resize(1);
  for (size_t row = 0; row < outline.size(); ++row) {
    for (uint32_t column = 0; column < columns; ++column) {
      const auto turned = [&](Vec3 v) { return Vec3(circle[column] * v.x) + Vec3{0, v.y, 0}; };
      const auto here = uint32_t(mesh.positions.size()), above = here + columns;
      mesh.positions.push_back(turned(outline[row].position));
      mesh.normals.push_back(turned(outline[row].normal));
      mesh.uv_sets[0].push_back({float(column) / float(columns - 1),
                                 float(1 - outline[row].distance / outline.back().distance)});
      if (row + 1 == outline.size() || column + 1 == columns) continue;
      if (row > 0) mesh.triangles.push_back({here, here + 1, above + 1});
      if (row + 2 < outline.size()) mesh.triangles.push_back({here, above + 1, above});
    }
  }
  return mesh;
}

Mesh mesh_of(const TaperedCapsule& capsule) {
  std::vector<OutlinePoint> outline;
  const auto add_ball = [&](double y, double radius, Vec3d from, Vec3d to) {
    std::vector<Vec3d> normals{from};
    add_arc(from, to, normals);
    for (const Vec3d normal : normals) {
      OutlinePoint point{Vec3(normal * radius + Vec3d{0, y, 0}), Vec3(normal)};
      if (!outline.empty()) {
        const double step = length(Vec3d(point.position) - Vec3d(outline.back().position));
        if (normal == from && step < 1e-5 * radius) continue;  // The two balls meet.
        point.distance = outline.back().distance + step;
      }
      outline.push_back(point);
    }
  };
  const double bottom = capsule.bottom_radius, top = capsule.top_radius, span = capsule.length;
  const Vec3d down{0, -1, 0}, out{1, 0, 0}, up{0, 1, 0};
  if (std::abs(bottom - top) >= 0.99999 * span) {  // One ball holds the other.
    const double y = bottom > top ? -span / 2 : span / 2;
    add_ball(y, std::max(bottom, top), down, out);
    add_ball(y, std::max(bottom, top), out, up);
  } else {
    const double rise = (bottom - top) / span;
    const Vec3d side{std::sqrt(1 - rise * rise), rise, 0};  // The normal of the straight part.
    add_ball(-span / 2, bottom, down, side);
    add_ball(span / 2, top, side, up);
  }
  return revolved(outline);
}

/// Smooth, with the image laid over it once as on a map.
Mesh mesh_of(const HeightField& field) {
  const uint32_t columns = field.columns, rows = uint32_t(field.heights.size() / columns);
  Mesh mesh;
  mesh.uv_sets.resize(1);
  for (uint32_t row = 0; row < rows; ++row) {
    for (uint32_t column = 0; column < columns; ++column) {
      const uint32_t here = row * columns + column, beyond = here + columns;
      const double u = double(column) / (columns - 1), v = double(row) / (rows - 1);
      mesh.positions.push_back(
          {float((u - 0.5) * field.size.x), field.heights[here], float((v - 0.5) * field.size.y)});
      mesh.uv_sets[0].push_back({float(u), float(v)});
      if (row + 1 == rows || column + 1 == columns) continue;
      mesh.triangles.push_back({here, beyond + 1, here + 1});
      mesh.triangles.push_back({here, beyond, beyond + 1});
    }
  }
  std::vector<Vec3d> areas(mesh.positions.size());
  for (const Triangle& t : mesh.triangles) {
    const Vec3d a(mesh.positions[t[0]]), b(mesh.positions[t[1]]), c(mesh.positions[t[2]]);
    for (const uint32_t vertex : t) areas[vertex] += cross(b - a, c - a);
  }
  for (const Vec3d area : areas) mesh.normals.push_back(Vec3(normalized(area)));
  return mesh;
}

Result<Mesh> mesh_of(const Compound& compound) {
  Mesh mesh;
  mesh.uv_sets.resize(1);
  for (const CompoundPart& part : compound.parts) {
    const auto own = to_mesh(part.shape);
    if (!own) return own.error();
    const Transform place{part.position, normalized(part.rotation)};
    const auto first = uint32_t(mesh.positions.size());
    for (size_t i = 0; i < own->positions.size(); ++i) {
      mesh.positions.push_back(place * own->positions[i]);
      mesh.normals.push_back(place.rotation * own->normals[i]);
      mesh.uv_sets[0].push_back(own->uv_sets[0][i]);
    }
    for (const Triangle& t : own->triangles)
      mesh.triangles.push_back({first + t[0], first + t[1], first + t[2]});
  }
  return mesh;
}

Result<Mesh> mesh_of(const Convex& convex) {
  const auto hull = convex_hull(convex.points, std::numeric_limits<uint32_t>::max());
  if (!hull) return Error{"a convex shape is flat: its points lie in one plane"};
  return mesh_of(*hull);
}

Mesh mesh_of(const Capsule& capsule) {
  return mesh_of(TaperedCapsule{capsule.radius, capsule.radius, capsule.length});
}

Mesh mesh_of(const TriangleMesh& mesh) { return mesh.mesh(); }

Error mesh_of(const Plane&) { return {"a plane has no mesh: it is endless"}; }

}  // namespace

Result<Mesh> to_mesh(const Shape& shape) {
  if (const auto valid = validate(shape); !valid) return valid.error();
  return std::visit([](const auto& kind) -> Result<Mesh> { return mesh_of(kind); }, shape);
}

}  // namespace rubble
