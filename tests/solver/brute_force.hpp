// Distances between convex shapes, found the slow way from their points alone.
#pragma once

#include <algorithm>
#include <rubble/math.hpp>
#include <vector>

#include "collection/polyhedron.hpp"

namespace rubble::test {

/// A hull in the world.
struct PlacedPoints {
  PlacedPoints(const std::vector<Vec3>& cloud, const Transform& pose) {
    const Polyhedron hull = convex_hull(cloud, 128).value();
    for (const Vec3 vertex : hull.vertices) points.push_back(Vec3d(pose * vertex));
    for (const auto& face : hull.faces) {
      normals.push_back(Vec3d(pose.rotation * face.normal));
      const auto corners = face.corners.of(hull.corners);
      for (size_t i = 0; i < corners.size(); ++i) {
        const uint32_t tail = corners[i], head = corners[(i + 1) % corners.size()];
        if (tail > head) continue;
        tails.push_back(points[tail]);
        edges.push_back(points[head] - points[tail]);
      }
    }
  }

  double extent(Vec3d direction) const {
    double most = -1e30;
    for (const Vec3d point : points) most = std::max(most, dot(point, direction));
    return most;
  }
  /// Of a point above the highest face: negative inside.
  double height_of(Vec3d point) const {
    double most = -1e30;
    for (const Vec3d normal : normals) most = std::max(most, dot(point, normal) - extent(normal));
    return most;
  }

  std::vector<Vec3d> points, normals, tails, edges;
};

inline double gap_along(Vec3d axis, const PlacedPoints& a, const PlacedPoints& b) {
  return -b.extent(-axis) - a.extent(axis);
}

/// Over every face and every pair of edges: minus the depth, where the two overlap.
inline double widest_gap(const PlacedPoints& a, const PlacedPoints& b) {
  double widest = -1e30;
  for (const Vec3d normal : a.normals) widest = std::max(widest, gap_along(normal, a, b));
  for (const Vec3d normal : b.normals) widest = std::max(widest, gap_along(-normal, a, b));
  for (const Vec3d edge_a : a.edges) {
    for (const Vec3d edge_b : b.edges) {
      const Vec3d axis = normalized(cross(edge_a, edge_b));
      if (axis != Vec3d{})
        widest = std::max({widest, gap_along(axis, a, b), gap_along(-axis, a, b)});
    }
  }
  return widest;
}

/// From a point outside the hull.
inline double distance_to(const PlacedPoints& hull, Vec3d point) {
  double least = 1e30;
  for (const Vec3d normal : hull.normals) {
    const double height = dot(point, normal) - hull.extent(normal);
    if (height > 0 && hull.height_of(point - normal * height) < 1e-6)
      least = std::min(least, height);
  }
  for (size_t i = 0; i < hull.edges.size(); ++i) {
    const Vec3d edge = hull.edges[i], offset = point - hull.tails[i];
    least = std::min(
        least, length(offset - edge * std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0)));
  }
  return least;
}

}  // namespace rubble::test
