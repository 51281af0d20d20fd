#include "standing/ground.hpp"

#include "sorted.hpp"

namespace rubble::standing {

size_t GroundFinder::list_supports(const clusters::Destructible& owner, uint32_t body, Vec3 gravity,
                                   std::vector<Push>& pushes) {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const dynamics::Colliders& colliders = dynamics_.colliders;
  const float margin = dynamics::contact_margin(bodies.grain[body]);
  grounds_.clear();
  dynamics_.broad_phase().query(bodies.rough_bounds(body), grounds_);
  sort_and_unique(grounds_);
  std::erase_if(grounds_, [&](uint32_t other) {
    const dynamics::Traits& traits = bodies.traits[other];
    return bodies.motion[other] != Motion::Static || traits.breakable || traits.sensor ||
           !dynamics::admit_each_other(traits.filter, bodies.traits[body].filter);
  });
  if (grounds_.empty()) return 0;

  const Transform into = inverse(bodies.frame(body));
  size_t tests = 0;
  for (const uint32_t collider : bodies.compound[body].colliders) {
    const dynamics::Collider& info = colliders.info[collider];
    if (owner.anchors[info.piece] > 0) continue;
    const collision::Placed hull{*info.geometry, bodies.pose_of(body, info.offset)};
    const Bounds box = Bounds{hull.pose.position, hull.pose.position}.grown(
        info.geometry->outer_radius() + margin);
    near_.clear();
    for (const uint32_t ground : grounds_)
      dynamics_.broad_phase().colliders_near(ground, box, bodies, colliders, near_);
    sort_and_unique(near_);
    tests += near_.size();
    for (const uint32_t other : near_) {
      const collision::Placed under{
          *colliders.info[other].geometry,
          bodies.pose_of(colliders.state[other].body, colliders.info[other].offset)};
      const collision::Manifold manifold = prober_.nearest(under, hull, {.margin = margin});
      const Vec3 normal = under.pose.rotation * manifold.normal;
      if (!is_upright(normal, gravity)) continue;
      for (const collision::ContactPoint& point : manifold.touching())
        if (point.separation < margin)
          pushes.push_back({.piece = info.piece,
                            .point = into * (under.pose * point.position),
                            .normal = into.rotation * normal,
                            .share = 1 / float(manifold.count)});
    }
  }
  return tests;
}

}  // namespace rubble::standing
