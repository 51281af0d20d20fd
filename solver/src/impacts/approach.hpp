// How the two bodies of a contact come at each other.
#pragma once

#include "breaking/impact.hpp"
#include "dynamics/dynamics.hpp"

namespace rubble::impacts {

/// The solver brakes for a contact up to a substep early, so hits are taken this many steps ahead.
inline constexpr float kHorizon = 1.5f;

/// How fast a contact closes, give or take the turning of one collider; m/s.
struct Closing {
  float speed, turning;

  float most() const { return speed + turning; }
};

inline Closing closing_of(const dynamics::Contact& contact, const dynamics::Dynamics& dynamics) {
  const dynamics::Bodies& bodies = dynamics.bodies;
  const dynamics::Pair& pair = dynamics.pairs.pairs[contact.pair];
  const dynamics::ColliderState &a = dynamics.colliders.state[pair.a],
                                &b = dynamics.colliders.state[pair.b];
  return {dot(bodies.velocity_at(contact.body_a, b.position) - bodies.velocity[contact.body_b] -
                  cross(b.angular_velocity, b.position - bodies.position[contact.body_b]),
              a.rotation * pair.normal),
          length(b.angular_velocity - a.angular_velocity) * b.turning_radius};
}

/// Calls visit(impact) for each point of a contact. Normals point from body a into body b.
template <class Visit>
void for_each_point(const dynamics::Contact& contact, const dynamics::Dynamics& dynamics,
                    Visit visit) {
  const dynamics::Pair& pair = dynamics.pairs.pairs[contact.pair];
  const dynamics::ColliderState& a = dynamics.colliders.state[pair.a];
  const collision::Manifold manifold = collide_pair(pair, dynamics.colliders, dynamics.context);
  const Vec3 normal = a.rotation * manifold.normal;
  const std::array pieces{dynamics.colliders.info[pair.a].piece,
                          dynamics.colliders.info[pair.b].piece};
  for (const collision::ContactPoint& touch : manifold.touching()) {
    const Vec3 point = a.position + a.rotation * touch.position;
    const float speed = dot(dynamics.bodies.velocity_at(contact.body_a, point) -
                                dynamics.bodies.velocity_at(contact.body_b, point),
                            normal);
    if (speed > 0)
      visit(breaking::Impact{0, point, normal, speed, pieces}, touch.separation / speed);
  }
}

}  // namespace rubble::impacts
