#include "dynamics/ccd.hpp"

#include "collision/collide.hpp"

namespace rubble::dynamics {
namespace {

/// The core that is swept, as a share of the inner radius: small enough not to catch on the ground
/// that the body slides over.
constexpr float kCore = 0.5f;

}  // namespace

float Ccd::first_hit(uint32_t collider, Vec3 travel, const Bodies& bodies,
                     const Colliders& colliders, const BroadPhase& broad_phase) {
  const Vec3 start = colliders.state[collider].position;
  const float radius = kCore * colliders.info[collider].geometry->inner_radius();
  const Bounds swept = Bounds{min(start, start + travel), max(start, start + travel)}.grown(radius);
  near_bodies_.clear();
  near_colliders_.clear();
  broad_phase.query(swept, near_bodies_);
  // Not clusters: what passes through those is for breaking to decide.
  for (const uint32_t body : near_bodies_)
    if (bodies.motion[body] == Motion::Static && !bodies.traits[body].breakable)
      broad_phase.colliders_near(body, swept, bodies, colliders, near_colliders_);

  float first = 1;
  for (const uint32_t other : near_colliders_) {
    const ColliderState& obstacle = colliders.state[other];
    const Quat into = inverse(obstacle.rotation);
    const auto hit = cast_point(*colliders.info[other].geometry, into * (start - obstacle.position),
                                into * travel, radius);
    first = std::min(first, hit.value_or(1));
  }
  return first;
}

void Ccd::run(Bodies& bodies, const Colliders& colliders, const Pairs&,
              const BroadPhase& broad_phase, const StepContext&) {
  for (const uint32_t body : bodies.awake) {
    if (!broad_phase.has_strayed(body, bodies.position[body]) || !bodies.is_dynamic(body)) continue;
    // A cluster is too heavy to be flung, and turns about a point that may be outside it.
    if (bodies.compound[body].colliders.size() != 1) continue;
    const uint32_t collider = bodies.compound[body].colliders[0];
    const Vec3 travel =
        bodies.frame(body) * colliders.info[collider].offset - colliders.state[collider].position;
    if (length(travel) < (1 - kCore) * colliders.info[collider].geometry->inner_radius()) continue;
    bodies.position[body] -=
        travel * (1 - first_hit(collider, travel, bodies, colliders, broad_phase));
  }
}

}  // namespace rubble::dynamics
