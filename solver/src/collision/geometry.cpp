#include "collision/geometry.hpp"

namespace rubble::collision {

Geometry Geometry::of(const Polyhedron& polyhedron, Vec3 center) {
  Hull hull(polyhedron, center);
  const float radius = hull.outer_radius();
  return {.kind = Kind::Hull, .radius = radius, .center = center, .hull = std::move(hull)};
}

Geometry Geometry::of(const Rod& rod, Vec3 center) {
  const Rod about{{rod.ends[0] - center, rod.ends[1] - center}, rod.radii};
  return {.kind = Kind::Rod,
          .radius =
              std::max(length(about.ends[0]) + rod.radii[0], length(about.ends[1]) + rod.radii[1]),
          .center = center,
          .rod = about};
}

Geometry Geometry::of(std::shared_ptr<const Surface> surface) {
  const Bounds bounds = surface->bounds();
  return {.kind = Kind::Surface,
          .radius = length(max(abs(bounds.low), abs(bounds.high))),
          .surface = std::move(surface)};
}

float Geometry::inner_radius() const {
  switch (kind) {
    case Kind::Surface: return 0;
    case Kind::Hull: return hull.inner_radius();
    case Kind::Rod: return -nearest_ball(rod, Vec3{}).distance;
    default: return radius;
  }
}

std::optional<Geometry> Geometry::around(std::span<const Vec3> points) {
  const std::optional<Polyhedron> polyhedron = convex_hull(points, kMaxHullVertices);
  if (!polyhedron) return std::nullopt;
  return of(*polyhedron, Vec3(mass_properties(*polyhedron).center));
}

Bounds bounds_of(const Geometry& geometry, const Mat3& rotation, const HullKernels& kernels) {
  if (geometry.kind == Geometry::Kind::Hull) return kernels.bounds(geometry.hull, rotation);
  if (geometry.kind == Geometry::Kind::Surface)
    return rotated(geometry.surface->bounds(), rotation);
  if (geometry.kind == Geometry::Kind::Rod) {
    const Rod rod = geometry.rod.placed(rotation);
    Bounds bounds;
    for (int end = 0; end < 2; ++end)
      bounds.add(Bounds{rod.ends[end], rod.ends[end]}.grown(rod.radii[end]));
    return bounds;
  }
  return Bounds{{}, {}}.grown(geometry.radius);
}

}  // namespace rubble::collision
