#include "effects/switches.hpp"

namespace rubble::effects {

void Switches::lull(const Moment& moment, const Sleep& sleep) {
  const auto groups = reach_.centers(moment, reach_.bodies(moment, false));
  reach_.sample(moment, sleep.speed, speeds_);
  for (const Reach::Group& group : groups)
    if (dynamics_.bodies.is_awake(group.body))
      dynamics_.lull(group.body, speeds_[group.items.first]);
}

void Switches::disable(const Moment& moment, const Disable& disable) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  const auto groups = reach_.centers(moment, reach_.bodies(moment, moment.fresh));
  reach_.sample(moment, disable.speed, speeds_);
  for (const Reach::Group& group : groups) {
    const uint32_t body = group.body;
    if (!bodies.is_dynamic(body) || bodies.top_speed(body) >= speeds_[group.items.first]) continue;
    dynamics_.uproot(body);
    bodies.traits[body].filter = kNoLayers;
    if (const clusters::Cluster* cluster = destructibles_.cluster_of(body)) {
      // A hold that belongs to no field, so that nothing releases it.
      destructibles_.anchor(destructibles_.all().id_at(cluster->destructible), cluster->pieces,
                            true);
      continue;
    }
    bodies.motion[body] = Motion::Static;
    bodies.inverse_mass[body] = 0;
    bodies.inverse_inertia[body] = {};
    dynamics_.commit(body);
  }
}

void Switches::regroup(const Moment& moment, const CollisionGroup& group) {
  for (const Reach::Group& found : reach_.centers(moment, reach_.bodies(moment, moment.fresh))) {
    Filter& filter = dynamics_.bodies.traits[found.body].filter;
    if (filter.layers == group.layers && filter.collides_with == group.collides_with) continue;
    filter.layers = group.layers;
    filter.collides_with = group.collides_with;
    dynamics_.uproot(found.body);
    dynamics_.commit(found.body);
  }
}

}  // namespace rubble::effects
