#include "collection/mass.hpp"

#include "collection/second_moment.hpp"

namespace rubble {
namespace {

/// Sums the signed tetrahedra between triangles and a point near them, which keeps the digits of
/// a solid that is far from the origin.
class Integrator {
 public:
  explicit Integrator(Vec3d apex) : apex_(apex) {}

  void add(Vec3d a, Vec3d b, Vec3d c) {
    a -= apex_, b -= apex_, c -= apex_;
    const double weight = dot(a, cross(b, c));
    const Vec3d sum = a + b + c;
    volume_ += weight;
    first_ += sum * weight;
    second_.add(a, b, c, weight);
  }

  MassProperties result() const {
    if (volume_ == 0) return {0, apex_, {}};
    const Vec3d center = first_ / (4 * volume_);
    const Mat3d covariance = second_.matrix() * (1 / (20 * volume_)) - Mat3d::outer(center, center);
    return {volume_ / 6, apex_ + center, Mat3d::identity() * trace(covariance) - covariance};
  }

 private:
  Vec3d apex_;
  double volume_ = 0;    // Times 6.
  Vec3d first_;          // Moment, times 24.
  SecondMoment second_;  // Times 120.
};

}  // namespace

MassProperties mass_properties(std::span<const Vec3d> positions,
                               std::span<const Triangle> triangles) {
  if (triangles.empty()) return {};
  Integrator integrator(positions[triangles[0][0]]);
  for (const Triangle& t : triangles)
    integrator.add(positions[t[0]], positions[t[1]], positions[t[2]]);
  return integrator.result();
}

MassProperties mass_properties(const Polyhedron& polyhedron) {
  if (polyhedron.vertices.empty()) return {};
  Integrator integrator{Vec3d(polyhedron.vertices[0])};
  for (const Polyhedron::Face& face : polyhedron.faces) {
    const auto corners = face.corners.of(polyhedron.corners);
    const auto corner = [&](size_t i) { return Vec3d(polyhedron.vertices[corners[i]]); };
    for (size_t i = 2; i < corners.size(); ++i) integrator.add(corner(0), corner(i - 1), corner(i));
  }
  return integrator.result();
}

MassProperties mass_properties(const Mesh& mesh) {
  return mass_properties(std::vector<Vec3d>(mesh.positions.begin(), mesh.positions.end()),
                         mesh.triangles);
}

Mat3 rounded_gyration(const Mat3d& gyration) {
  const double size = trace(gyration), rounding = 0x1p-22 * size;
  const bool needle = determinant(gyration) < rounding * size * size;
  return Mat3(needle ? gyration + Mat3d::identity() * rounding : gyration);
}

}  // namespace rubble
