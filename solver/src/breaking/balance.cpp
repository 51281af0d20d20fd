#include "breaking/balance.hpp"

#include <algorithm>

namespace rubble::breaking {

void restore_momentum(std::span<Mover> movers) {
  double mass = 0;
  Vec3d center;
  for (const Mover& mover : movers) {
    mass += mover.mass;
    center += Vec3d(mover.center) * mover.mass;
  }
  center = center / mass;

  Vec3d lost, lost_angular;
  Mat3d inertia;
  for (const Mover& mover : movers) {
    const Vec3d arm = Vec3d(mover.center) - center;
    const Vec3d impulse = (Vec3d(mover.before.linear) - Vec3d(mover.after.linear)) * mover.mass;
    lost += impulse;
    lost_angular += cross(arm, impulse) + Mat3d(mover.inertia) * (Vec3d(mover.before.angular) -
                                                                  Vec3d(mover.after.angular));
    inertia += Mat3d(mover.inertia) +
               (Mat3d::identity() * dot(arm, arm) - Mat3d::outer(arm, arm)) * mover.mass;
  }

  const Twist fix{Vec3(lost / mass), Vec3(inverse(inertia) * lost_angular)};
  for (Mover& mover : movers) {
    mover.after.linear += fix.at(mover.center - Vec3(center));
    mover.after.angular += fix.angular;
  }
}

float limit_energy(std::span<Mover> movers) {
  // A share s of the changes adds the energy s × slope + s² × curve.
  double slope = 0, curve = 0;
  for (const Mover& mover : movers) {
    const Vec3d linear(mover.after.linear - mover.before.linear);
    const Vec3d angular(mover.after.angular - mover.before.angular);
    const Vec3d impulse = linear * mover.mass, angular_impulse = Mat3d(mover.inertia) * angular;
    slope += dot(impulse, Vec3d(mover.before.linear)) +
             dot(angular_impulse, Vec3d(mover.before.angular));
    curve += 0.5 * (dot(impulse, linear) + dot(angular_impulse, angular));
  }
  if (slope + curve <= 0) return 1;

  const auto share = float(std::max(-slope / curve, 0.0));
  for (Mover& mover : movers) {
    const Twist &before = mover.before, &after = mover.after;
    mover.after = {before.linear + (after.linear - before.linear) * share,
                   before.angular + (after.angular - before.angular) * share};
  }
  return share;
}

}  // namespace rubble::breaking
