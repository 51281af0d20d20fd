#include "impacts/describe.hpp"

namespace rubble::impacts {

breaking::Body describe(uint32_t body, const dynamics::Dynamics& dynamics,
                        const clusters::Destructibles& destructibles, float time) {
  using collision::operator+;
  const dynamics::Bodies& bodies = dynamics.bodies;
  breaking::Body described{.pose = bodies.frame(body),
                           .velocity = {bodies.velocity[body], bodies.angular_velocity[body]},
                           .center = bodies.local_center[body]};
  described.pose = described.pose_at(time);
  if (bodies.is_dynamic(body)) {
    described.mass = 1 / bodies.inverse_mass[body];
    described.inertia = Mat3(inverse(Mat3d(bodies.inverse_inertia[body])));
  }

  if (const clusters::Cluster* cluster = destructibles.cluster_of(body)) {
    const clusters::Destructible& owner = destructibles.all()[cluster->destructible];
    described.bounds = cluster->bounds;
    described.cluster = {owner.network.get(), cluster->pieces, cluster->volume, owner.broken,
                         owner.anchors,       owner.damage,    owner.pieces};
    described.hulls = owner.asset->hulls;
    return described;
  }
  const dynamics::ColliderSet& parts = bodies.compound[body];
  described.friction = dynamics.colliders.info[parts.first_collider].friction;
  described.hulls = {dynamics.colliders.info[parts.first_collider].geometry,
                     parts.colliders.size()};
  if (described.is(collision::Geometry::Kind::Plane)) {
    described.bounds = {Vec3{-1, -1, -1} * Bounds::kFar, Vec3{1, 0, 1} * Bounds::kFar};
    return described;
  }
  for (const collision::Geometry& part : described.hulls)
    described.bounds.add(bounds_of(part, Mat3::identity(), *dynamics.context.hull_kernels) +
                         part.center);
  return described;
}

}  // namespace rubble::impacts
