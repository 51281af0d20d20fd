// The convex shapes that collide.
#pragma once

#include <optional>
#include <rubble/shape.hpp>
#include <span>

#include "collection/mass.hpp"
#include "collision/hull.hpp"
#include "collision/hull_kernels.hpp"

namespace rubble::collision {

/// A shape about its own centre.
struct Geometry {
  enum class Kind : uint8_t { Plane, Hull, Sphere };

  Kind kind = Kind::Plane;
  float radius = 0;  ///< Of a sphere.
  Vec3 center;       ///< Where the geometry's origin is in the frame that it was described in.
  Hull hull;

  static Geometry plane() { return {}; }
  static Geometry sphere(float radius) { return {.kind = Kind::Sphere, .radius = radius}; }
  /// The hull of some points; none if they are flat.
  static std::optional<Geometry> around(std::span<const Vec3> points);

  /// Of the largest sphere inside and the smallest outside.
  float inner_radius() const { return kind == Kind::Hull ? hull.inner_radius() : outer_radius(); }
  float outer_radius() const {
    return kind == Kind::Hull ? hull.outer_radius() : kind == Kind::Sphere ? radius : Bounds::kFar;
  }
  /// How far a turn of one radian can move its surface.
  float turning_radius() const { return kind == Kind::Sphere ? 0 : outer_radius(); }
};

struct Solid {
  Geometry geometry;
  MassProperties mass;
};

/// For a valid shape.
Solid solid_of(const Shape& shape);

/// Of a sphere or hull turned about its centre.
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
