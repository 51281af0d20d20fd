#include "collision/geometry.hpp"

#include <numbers>

namespace rubble::collision {
namespace {

Polyhedron box_polyhedron(Vec3 size) {
  Polyhedron box;
  const Vec3 half = size * 0.5f;
  for (int bits = 0; bits < 8; ++bits)
    box.vertices.push_back(
        {bits & 1 ? half.x : -half.x, bits & 2 ? half.y : -half.y, bits & 4 ? half.z : -half.z});
  for (int axis = 0; axis < 3; ++axis) {
    const uint32_t along = 1u << axis, u = 1u << (axis + 1) % 3, v = 1u << (axis + 2) % 3;
    Vec3 normal;
    normal[axis] = 1;
    box.faces.push_back({normal, half[axis], {uint32_t(box.corners.size()), 4}});
    box.corners.insert(box.corners.end(), {along, along | u, along | u | v, along | v});
    box.faces.push_back({-normal, half[axis], {uint32_t(box.corners.size()), 4}});
    box.corners.insert(box.corners.end(), {0, v, u | v, u});
  }
  return box;
}

Solid solid_of(const Polyhedron& polyhedron) {
  const MassProperties mass = mass_properties(polyhedron);
  return {Geometry::of(polyhedron, Vec3(mass.center)), mass};
}

struct SolidOf {
  template <class Other>
  Solid operator()(const Other&) const {
    return {Geometry::plane(), {}};
  }
  Solid operator()(const Sphere& sphere) const {
    const double r = sphere.radius;
    return {Geometry::sphere(sphere.radius),
            {4 * std::numbers::pi / 3 * r * r * r, {}, Mat3d::identity() * (0.4 * r * r)}};
  }
  Solid operator()(const Box& box) const {
    const Vec3d size(box.size), square = multiply(size, size) / 12;
    return {Geometry::of(box_polyhedron(box.size), {}),
            {size.x * size.y * size.z,
             {},
             Mat3d::diagonal({square.y + square.z, square.z + square.x, square.x + square.y})}};
  }
  Solid operator()(const Convex& convex) const {
    return solid_of(convex_hull(convex.points, kMaxHullVertices).value());
  }
};

}  // namespace

Geometry Geometry::of(const Polyhedron& polyhedron, Vec3 center) {
  Hull hull(polyhedron, center);
  const float radius = hull.outer_radius();
  return {.kind = Kind::Hull, .radius = radius, .center = center, .hull = std::move(hull)};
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
    case Kind::Rod: return std::min(rod.radii[0], rod.radii[1]);
    default: return radius;
  }
}

std::optional<Geometry> Geometry::around(std::span<const Vec3> points) {
  const std::optional<Polyhedron> polyhedron = convex_hull(points, kMaxHullVertices);
  if (!polyhedron) return std::nullopt;
  return solid_of(*polyhedron).geometry;
}

Solid solid_of(const Shape& shape) { return std::visit(SolidOf{}, shape); }

Bounds bounds_of(const Geometry& geometry, const Mat3& rotation, const HullKernels& kernels) {
  if (geometry.kind == Geometry::Kind::Hull) return kernels.bounds(geometry.hull, rotation);
  if (geometry.kind == Geometry::Kind::Surface)
    return rotated(geometry.surface->bounds(), rotation);
  return Bounds{{}, {}}.grown(geometry.radius);
}

}  // namespace rubble::collision
