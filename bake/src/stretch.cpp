#include "stretch.hpp"

#include <utility>

namespace rubble::baking {
namespace {

constexpr Vec3 kUnscaled{1, 1, 1};

Vec3 stretched_direction(Vec3 v, Vec3 factors) {
  return Vec3(normalized(multiply(Vec3d(v), Vec3d(factors))));
}

Vec3 stretched_normal(Vec3 n, Vec3 factors) {
  return stretched_direction(n, {1 / factors.x, 1 / factors.y, 1 / factors.z});
}

struct PatternStretch {
  Vec3 factors;

  void operator()(patterns::Impact& impact) const {
    if (impact.center) impact.center = multiply(*impact.center, factors);
  }
  void operator()(patterns::Radial& radial) const {
    if (radial.center) radial.center = multiply(*radial.center, factors);
    if (radial.axis) radial.axis = stretched_normal(*radial.axis, factors);
  }
  void operator()(patterns::Splinter& splinter) const {
    if (splinter.axis) splinter.axis = stretched_direction(*splinter.axis, factors);
  }
  void operator()(patterns::Slice& slice) const {
    if (slice.axis) slice.axis = stretched_normal(*slice.axis, factors);
  }
  void operator()(patterns::Planes& cuts) const {
    for (patterns::Planes::Plane& plane : cuts.planes)
      plane = {multiply(plane.point, factors), stretched_normal(plane.normal, factors)};
  }
  void operator()(patterns::Uniform&) const {}
  void operator()(patterns::Clustered&) const {}
  void operator()(patterns::Brick&) const {}
  void operator()(patterns::Parts&) const {}
};

}  // namespace

void stretch(Mesh& mesh, Vec3 factors) {
  if (factors == kUnscaled) return;
  for (Vec3& position : mesh.positions) position = multiply(position, factors);
  for (Vec3& normal : mesh.normals) normal = stretched_normal(normal, factors);
  if (((factors.x < 0) != (factors.y < 0)) != (factors.z < 0))
    for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
}

void stretch(FractureOptions& options, Vec3 factors) {
  if (factors == kUnscaled) return;
  for (Vec3d& site : options.sites) site = multiply(site, Vec3d(factors));
  std::visit(PatternStretch{factors}, options.pattern);
}

}  // namespace rubble::baking
