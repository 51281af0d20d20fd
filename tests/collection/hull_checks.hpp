// Awkward point sets, and a judge of their hulls that shares no code with convex_hull.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <string>
#include <vector>

#include "collection/polyhedron.hpp"
#include "core/random.hpp"

namespace rubble::test {

using Points = std::vector<Vec3d>;

inline Points lattice(int side) {
  Points points;
  for (int x = 0; x < side; ++x)
    for (int y = 0; y < side; ++y)
      for (int z = 0; z < side; ++z)
        points.push_back(Vec3d{double(x), double(y), double(z)} / (side - 1) - Vec3d{.5, .5, .5});
  return points;
}

inline Points cylinder(int sides, int rings) {
  Points points;
  for (int ring = 0; ring < rings; ++ring)
    for (int i = 0; i < sides; ++i) {
      const double angle = 2 * std::numbers::pi * i / sides;
      points.push_back({std::cos(angle) / 2, ring / (rings - 1.0) - 0.5, std::sin(angle) / 2});
    }
  return points;
}

struct Cell {
  Points corners;
  size_t face_count = 0;
};

/// The Voronoi cell of the origin among random sites, by trying every three of its planes.
inline Cell voronoi_cell(Random& random) {
  Points sites = {{2, 0, 0}, {-2, 0, 0}, {0, 2, 0}, {0, -2, 0}, {0, 0, 2}, {0, 0, -2}};
  for (int i = 0; i < 24; ++i) sites.emplace_back(random.in_cube());
  const auto offset = [&](size_t i) { return length_squared(sites[i]) / 2; };
  Cell cell;
  std::set<size_t> faces;
  for (size_t a = 0; a < sites.size(); ++a)
    for (size_t b = 0; b < a; ++b)
      for (size_t c = 0; c < b; ++c) {
        const Mat3d planes = transposed(Mat3d{sites[a], sites[b], sites[c]});
        if (determinant(planes) == 0) continue;
        const Vec3d corner = inverse(planes) * Vec3d{offset(a), offset(b), offset(c)};
        size_t i = 0;
        while (i < sites.size() && dot(sites[i], corner) <= offset(i) + 1e-11) ++i;
        if (i < sites.size()) continue;
        cell.corners.push_back(corner);
        faces.insert({a, b, c});
      }
  cell.face_count = faces.size();
  return cell;
}

/// Stretches, turns, moves and rounds.
inline std::vector<Vec3> placed(const Points& points, Vec3d scale = {1, 1, 1}, Quat rotation = {},
                                Vec3d offset = {}) {
  const Mat3d turn(to_matrix(rotation));
  std::vector<Vec3> result;
  result.reserve(points.size());
  for (const Vec3d point : points) result.emplace_back(turn * multiply(point, scale) + offset);
  return result;
}

/// 1e-4 of the size, plus what floats cannot resolve there.
inline double tolerance_for(const std::vector<Vec3>& points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  return 1e-4 * length(Vec3d(bounds.size())) +
         1e-6 * length(Vec3d(max(abs(bounds.low), abs(bounds.high))));
}

inline std::string topology_fault(const Polyhedron& hull) {
  std::set<std::pair<uint32_t, uint32_t>> edges;
  std::vector<int> degrees(hull.vertices.size());
  for (const Polyhedron::Face& face : hull.faces) {
    const auto corners = face.corners.of(hull.corners);
    if (corners.size() < 3) return "a face has under 3 corners";
    if (std::set(corners.begin(), corners.end()).size() != corners.size())
      return "a face repeats a corner";
    for (size_t i = 0; i < corners.size(); ++i) {
      ++degrees.at(corners[i]);
      if (!edges.emplace(corners[i], corners[(i + 1) % corners.size()]).second)
        return "an edge repeats";
    }
  }
  for (const auto& edge : edges)
    if (!edges.contains({edge.second, edge.first})) return "an edge is in one face";
  if (*std::min_element(degrees.begin(), degrees.end()) < 3) return "a vertex is in under 3 faces";
  if (hull.vertices.size() + hull.faces.size() != edges.size() / 2 + 2) return "not a sphere";
  return "";
}

inline std::string face_fault(const Polyhedron& hull, const Polyhedron::Face& face,
                              double tolerance) {
  const Vec3d normal(face.normal);
  if (!(std::abs(length(normal) - 1) < 1e-6)) return "a normal is not of unit length";
  float offset = -Bounds::kFar;
  for (const Vec3 vertex : hull.vertices) offset = std::max(offset, dot(face.normal, vertex));
  if (offset != face.offset) return "an offset is not the greatest";
  const auto corners = face.corners.of(hull.corners);
  for (size_t i = 0; i < corners.size(); ++i) {
    const Vec3d from(hull.vertices[corners[i]]);
    const Vec3d to(hull.vertices[corners[(i + 1) % corners.size()]]);
    if (offset - dot(normal, from) > tolerance) return "a face is not flat";
    const Vec3d outward = normalized(cross(to - from, normal));
    for (const uint32_t corner : corners)
      if (dot(Vec3d(hull.vertices[corner]) - from, outward) > tolerance)
        return "a face is not convex";
  }
  return "";
}

/// What is wrong with a hull of some of `points`; nothing if it is sound.
inline std::string fault_in(const Polyhedron& hull, const std::vector<Vec3>& points) {
  if (auto fault = topology_fault(hull); !fault.empty()) return fault;
  for (const Vec3 vertex : hull.vertices)
    if (std::find(points.begin(), points.end(), vertex) == points.end()) return "a vertex is new";
  const double tolerance = tolerance_for(points);
  for (const Polyhedron::Face& face : hull.faces)
    if (auto fault = face_fault(hull, face, tolerance); !fault.empty()) return fault;
  return "";
}

/// How much further the points reach than the hull, along its normals and in random directions.
inline double loss_of(const Polyhedron& hull, const std::vector<Vec3>& points) {
  const auto reach = [](const std::vector<Vec3>& set, Vec3 direction) {
    double most = -HUGE_VAL;
    for (const Vec3 point : set) most = std::max(most, dot(Vec3d(point), Vec3d(direction)));
    return most;
  };
  double loss = 0;
  const auto measure = [&](Vec3 direction) {
    loss = std::max(loss, reach(points, direction) - reach(hull.vertices, direction));
  };
  Random random(1);
  for (int i = 0; i < 50; ++i) measure(random.direction());
  for (const Polyhedron::Face& face : hull.faces) measure(face.normal);
  return loss;
}

/// A shape of about unit size, often with near-duplicate, near-collinear or near-coplanar points.
inline Points awkward_shape(Random& random) {
  Points points;
  const uint32_t kind = random.below(7), count = 12 + random.below(80);
  if (kind == 0) points = lattice(2 + int(random.below(4)));
  if (kind == 1) points = cylinder(3 + int(random.below(40)), 2 + int(random.below(2)));
  if (kind == 2) points = voronoi_cell(random).corners;
  const double dome = std::pow(10, random.between(-7, -2));
  for (uint32_t i = 0; i < count && kind >= 3; ++i) {
    const Vec3d p(random.in_cube());
    if (kind == 3) points.push_back(p);
    if (kind == 4) points.push_back(normalized(p));
    if (kind == 5) points.push_back({p.x, i % 2 - dome * (p.x * p.x + p.z * p.z), p.z});
    if (kind == 6) points.push_back(Vec3d(Vector3<int>(p * 3)) / 2);
  }
  const uint32_t size = points.size(), extra = random.below(3);
  for (uint32_t i = 0; i < size && extra > 0; ++i) {
    const Vec3d other = points[random.below(size)];
    points.push_back(extra == 1 ? other : other + (points[i] - other) * random.unit());
  }
  const double jitter = random.below(2) ? std::pow(10, random.between(-8, -3)) : 0;
  for (Vec3d& point : points) point += Vec3d(random.in_cube()) * jitter;
  return points;
}

/// An awkward shape of any size, perhaps off-centre, perhaps a plate or a needle.
inline std::vector<Vec3> awkward_points(Random& random, double thinnest) {
  const Points shape = awkward_shape(random);
  const double size = std::pow(10, random.between(-5, 4)), thin = std::pow(thinnest, random.unit());
  const uint32_t squash = random.below(4);
  const Vec3d scale = Vec3d{1, squash >= 2 ? thin : 1, squash == 3 ? thin : 1} * size;
  const Quat rotation = random.below(4) ? random.rotation() : Quat{};
  const double distance = random.below(2) ? size * (squash >= 2 ? 3 : 300) * random.unit() : 0;
  return placed(shape, scale, rotation, Vec3d(random.direction()) * distance);
}

}  // namespace rubble::test
