// The shapes that collide.
#pragma once

#include <optional>
#include <rubble/shape.hpp>
#include <span>

#include "collection/mass.hpp"
#include "collision/hull.hpp"
#include "collision/hull_kernels.hpp"
#include "collision/rod.hpp"
#include "collision/surface.hpp"

namespace rubble::collision {

/// A shape about its own centre.
struct Geometry {
  enum class Kind : uint8_t { Plane, Surface, Hull, Rod, Sphere };

  Kind kind = Kind::Plane;
  float radius = 0;  ///< Of the smallest sphere around it, about its origin.
  Vec3 center;       ///< Where the geometry's origin is in the frame that it was described in.
  Hull hull;
  Rod rod;
  std::shared_ptr<const Surface> surface;  ///< Its `center` is zero.

  static Geometry plane() { return {.radius = Bounds::kFar}; }
  static Geometry sphere(float radius) { return {.kind = Kind::Sphere, .radius = radius}; }
  static Geometry of(const Polyhedron& polyhedron, Vec3 center);
  static Geometry of(const Rod& rod, Vec3 center);  ///< `center` is on its axis.
  static Geometry of(std::shared_ptr<const Surface> surface);
  /// The hull of some points; none if they are flat.
  static std::optional<Geometry> around(std::span<const Vec3> points);

  /// Of a sphere inside it and the smallest outside, both about its origin.
  float inner_radius() const;
  float outer_radius() const { return radius; }
  /// How far a turn of one radian can move its surface.
  float turning_radius() const { return kind == Kind::Sphere ? 0 : radius; }
};

struct Solid {
  Geometry geometry;
  MassProperties mass;
};

/// For a valid shape that is convex: a sphere, a box, a plane, a convex shape or a capsule of
/// either kind. `rotation`, about the shape's origin, is built into the geometry; a plane takes
/// none.
Solid solid_of(const Shape& shape, Quat rotation = {});

/// Of anything but a plane, turned about its origin.
Bounds bounds_of(const Geometry& geometry, const Mat3& rotation, const HullKernels& kernels);

/// Of a box turned about the origin.
inline Bounds rotated(const Bounds& box, const Mat3& rotation) {
  const Vec3 center = rotation * box.center();
  const Vec3 half = Mat3{abs(rotation.x), abs(rotation.y), abs(rotation.z)} * (box.size() * 0.5f);
  return {center - half, center + half};
}

/// Everywhere that a point of `a` plus a point of `b` can be.
inline Bounds operator+(const Bounds& a, const Bounds& b) {
  return {a.low + b.low, a.high + b.high};
}
inline Bounds operator+(const Bounds& a, Vec3 shift) { return {a.low + shift, a.high + shift}; }

}  // namespace rubble::collision
