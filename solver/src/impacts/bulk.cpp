#include "impacts/bulk.hpp"

namespace rubble::impacts {

Bulk bulk_of(std::span<const uint32_t> members, const dynamics::Bodies& bodies) {
  Bulk bulk;
  double total = 0;
  for (const uint32_t body : members) {
    const double mass = 1.0 / bodies.inverse_mass[body];
    total += mass;
    bulk.center += Vec3d(bodies.position[body]) * mass;
  }
  bulk.center = bulk.center / total;

  for (const uint32_t body : members) {
    const double mass = 1.0 / bodies.inverse_mass[body];
    const Vec3d arm = Vec3d(bodies.position[body]) - bulk.center;
    const Mat3d turn(to_matrix(bodies.rotation[body]));
    const Mat3d own = turn * inverse(Mat3d(bodies.inverse_inertia[body])) * transposed(turn);
    bulk.angular_momentum += cross(arm, Vec3d(bodies.velocity[body])) * mass +
                             own * Vec3d(bodies.angular_velocity[body]);
    bulk.inertia += own + (Mat3d::identity() * dot(arm, arm) - Mat3d::outer(arm, arm)) * mass;
  }
  return bulk;
}

void restore(const Bulk& before, float room, std::span<const uint32_t> members,
             dynamics::Bodies& bodies) {
  const Bulk now = bulk_of(members, bodies);
  const Vec3d spin = inverse(now.inertia) * (before.angular_momentum - now.angular_momentum);
  Vec3 shift(before.center - now.center);
  if (length(shift) > room) shift *= room / length(shift);
  for (const uint32_t body : members) {
    bodies.velocity[body] += Vec3(cross(spin, Vec3d(bodies.position[body]) - now.center));
    bodies.angular_velocity[body] += Vec3(spin);
    bodies.position[body] += shift;
  }
}

}  // namespace rubble::impacts
