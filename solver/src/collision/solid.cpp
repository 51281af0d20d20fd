// The geometry and mass of each convex shape.
#include <cassert>
#include <numbers>

#include "collision/geometry.hpp"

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

/// Adds up the discs of a solid that is round about the y axis.
class Lathe {
 public:
  /// Three-point Gauss quadrature, which is exact while `radius_squared` is a quadratic in y.
  template <class Profile>
  void add(double low, double high, const Profile& radius_squared) {
    const double middle = (low + high) / 2, half = (high - low) / 2;
    for (const int node : {-1, 0, 1}) {
      const double y = middle + half * node * std::sqrt(0.6), square = radius_squared(y);
      const double volume = std::numbers::pi * square * half * (node == 0 ? 8 : 5) / 9;
      volume_ += volume;
      first_ += volume * y;
      second_ += volume * y * y;
      axial_ += volume * square / 2;
    }
  }

  MassProperties result() const {
    const double center = first_ / volume_, axial = axial_ / volume_;
    const double across = axial / 2 + second_ / volume_ - center * center;
    return {volume_, {0, center, 0}, Mat3d::diagonal({across, axial, across})};
  }

 private:
  double volume_ = 0, first_ = 0, second_ = 0, axial_ = 0;  // Moments, of y and about the axis.
};

/// Two caps, and the cone that touches both.
MassProperties mass_of(const TaperedCapsule& capsule) {
  const double bottom = capsule.bottom_radius, top = capsule.top_radius,
               half = capsule.length / 2.0;
  const double sine = (top - bottom) / capsule.length;
  const double low = -half - bottom * sine, high = half - top * sine;
  Lathe lathe;
  lathe.add(-half - bottom, low,
            [&](double y) { return bottom * bottom - (y + half) * (y + half); });
  lathe.add(low, high, [&](double y) {
    const double slant = bottom + (y + half) * sine;
    return slant * slant / (1 - sine * sine);
  });
  lathe.add(high, half + top, [&](double y) { return top * top - (y - half) * (y - half); });
  return lathe.result();
}

struct SolidOf {
  Mat3 turn;

  MassProperties turned(const MassProperties& mass) const {
    const Mat3d by(turn);
    return {mass.volume, by * mass.center, by * mass.gyration * transposed(by)};
  }

  Geometry turned(Polyhedron polyhedron, Vec3 center) const {
    for (Vec3& vertex : polyhedron.vertices) vertex = turn * vertex;
    for (Polyhedron::Face& face : polyhedron.faces) face.normal = turn * face.normal;
    return Geometry::of(polyhedron, turn * center);
  }

  static Solid moved(Solid solid, Vec3 shift) {
    solid.geometry.center += shift;
    solid.mass.center += Vec3d(shift);
    return solid;
  }

  Solid operator()(const Sphere& sphere) const {
    const double r = sphere.radius;
    return {Geometry::sphere(sphere.radius),
            {4 * std::numbers::pi / 3 * r * r * r, {}, Mat3d::identity() * (0.4 * r * r)}};
  }

  Solid operator()(const Box& box) const {
    const Vec3d size(box.size), square = multiply(size, size) / 12;
    return {
        turned(box_polyhedron(box.size), {}),
        turned({size.x * size.y * size.z,
                {},
                Mat3d::diagonal({square.y + square.z, square.z + square.x, square.x + square.y})})};
  }

  Solid operator()(const Convex& convex) const {
    const Polyhedron hull = convex_hull(convex.points, kMaxHullVertices).value();
    const MassProperties mass = mass_properties(hull);
    Solid solid{turned(hull, Vec3(mass.center)), turned(mass)};
    // Corners that are dropped for speed still weigh.
    if (convex.points.size() > kMaxHullVertices)
      solid.mass = turned(mass_properties(convex_hull(convex.points, ~0u).value_or(hull)));
    return solid;
  }

  Solid operator()(const Capsule& capsule) const {
    return (*this)(TaperedCapsule{capsule.radius, capsule.radius, capsule.length});
  }

  Solid operator()(const TaperedCapsule& capsule) const {
    const Vec3 top = turn.y * (capsule.length / 2);
    const float growth = capsule.top_radius - capsule.bottom_radius;
    const float larger = std::max(capsule.top_radius, capsule.bottom_radius);
    if (capsule.length - std::abs(growth) <= 1e-6f * larger)
      return moved((*this)(Sphere{larger}), growth > 0 ? top : -top);
    const MassProperties mass = turned(mass_of(capsule));
    const Rod rod{{-top, top}, {capsule.bottom_radius, capsule.top_radius}};
    return {Geometry::of(rod, Vec3(mass.center)), mass};
  }
};

}  // namespace

Solid solid_of(const Shape& shape, Quat rotation) {
  return std::visit(
      [&]<class Kind>(const Kind& kind) -> Solid {
        if constexpr (std::is_invocable_v<SolidOf, const Kind&>) {
          return SolidOf{to_matrix(rotation)}(kind);
        } else {
          assert((std::is_same_v<Kind, Plane>));
          return {Geometry::plane(), {}};
        }
      },
      shape);
}

}  // namespace rubble::collision
