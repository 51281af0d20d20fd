#include "dynamics/pile_up.hpp"

#include "dynamics/travel.hpp"
#include "sorted.hpp"

namespace rubble::dynamics {
namespace {

/// A body that is put back may stop others in turn, but no more often than this on average.
constexpr size_t kMostRounds = 8;

bool can_link(uint32_t body, const Bodies& bodies) {
  return !bodies.traits[body].breakable && bodies.compound[body].colliders.size() > 1 &&
         bodies.is_dynamic(body) && bodies.is_awake(body);
}

bool was_stopped(uint32_t body, const PileUp::Scene& scene) {
  return std::ranges::any_of(scene.bodies.compound[body].colliders, [&](uint32_t collider) {
    const Vec3 foreseen = scene.colliders.state[collider].velocity * scene.dt;
    return length(travel_of(collider, scene.bodies, scene.colliders) - foreseen) >
           scene.colliders.info[collider].geometry->inner_radius();
  });
}

/// Everywhere that a collider was during the step, if it went straight.
Bounds path_of(uint32_t collider, const PileUp::Scene& scene) {
  const Vec3 start = scene.colliders.state[collider].position;
  Bounds path{start, start};
  path.add(start + travel_of(collider, scene.bodies, scene.colliders));
  return path.grown(scene.colliders.info[collider].geometry->outer_radius());
}

}  // namespace

bool PileUp::hold_back(uint32_t follower, uint32_t leader, const Scene& scene) {
  const Colliders& colliders = scene.colliders;
  float share = 1;
  Vec3 carried;
  bool deep = false;
  for (const uint32_t mine : scene.bodies.compound[follower].colliders) {
    near_colliders_.clear();
    scene.broad_phase.colliders_near(leader, path_of(mine, scene), scene.bodies, colliders,
                                     near_colliders_);
    std::sort(near_colliders_.begin(), near_colliders_.end());
    const collision::Placed mover = colliders.placed(mine);
    for (const uint32_t theirs : near_colliders_) {
      const collision::Placed obstacle = colliders.placed(theirs);
      const Vec3 travel = travel_of(mine, scene.bodies, scene.colliders) -
                          travel_of(theirs, scene.bodies, scene.colliders);
      const float distance = length(travel);
      const float allowed = (mover.geometry.inner_radius() + obstacle.geometry.inner_radius()) / 4;
      if (distance <= allowed || scene.ties.excuse(mine, theirs, colliders)) continue;
      const auto hit = scene.prober.cast(mover, travel / distance, distance, obstacle);
      if (!hit || hit->inside) continue;
      const float own_share = hit->distance / distance;
      deep |= (own_share - 1) * dot(travel, hit->normal) > allowed;
      if (own_share < share)
        share = own_share, carried = travel_of(theirs, scene.bodies, scene.colliders);
    }
  }
  if (!deep) return false;
  const Transform start = start_of(follower, scene.bodies, scene.colliders);
  Vec3& position = scene.bodies.position[follower];
  position = start.position + carried + (position - start.position - carried) * share;
  turn_back(follower, start.rotation, scene.bodies);
  return true;
}

void PileUp::undo(const Scene& scene) {
  const Bodies& bodies = scene.bodies;
  stopped_.clear();
  for (const uint32_t body : bodies.awake)
    if (can_link(body, bodies) && was_stopped(body, scene)) stopped_.push_back(body);
  const auto went = [&](uint32_t body) {
    return length_squared(bodies.position[body] -
                          start_of(body, scene.bodies, scene.colliders).position);
  };

  const size_t most = kMostRounds * stopped_.size();
  for (size_t i = 0; i < std::min(stopped_.size(), most); ++i) {
    const uint32_t body = stopped_[i];
    Bounds path;
    for (const uint32_t collider : bodies.compound[body].colliders)
      path.add(path_of(collider, scene));
    near_bodies_.clear();
    scene.broad_phase.query(path, near_bodies_);
    sort_and_unique(near_bodies_);
    for (const uint32_t other : near_bodies_) {
      if (!can_link(other, bodies) || !can_collide(body, other, bodies)) continue;
      const auto [follower, leader] =
          went(other) > went(body) ? std::pair(other, body) : std::pair(body, other);
      if (hold_back(follower, leader, scene)) stopped_.push_back(follower);
    }
  }
}

}  // namespace rubble::dynamics
