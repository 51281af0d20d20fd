#include "debris/reporter.hpp"

namespace rubble::debris {

using dynamics::kNone;

DebrisEvent Reporter::event_of(uint32_t body, uint32_t piece) const {
  const clusters::Cluster& cluster = *destructibles_.cluster_of(body);
  return {{destructibles_.all().id_at(cluster.destructible), piece},
          dynamics_.bodies.position[body],
          edge_of_cube(cluster.volume),
          dynamics_.bodies.velocity[body],
          destructibles_.all()[cluster.destructible].fabric->material_of(piece).tag};
}

void Reporter::consider(const dynamics::Contact& contact) {
  const clusters::Cluster *first = destructibles_.cluster_of(contact.body_a),
                          *second = destructibles_.cluster_of(contact.body_b);
  if (!first && !second) return;
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const dynamics::Pair& pair = dynamics_.pairs.pairs[contact.pair];
  const dynamics::ColliderState &a = dynamics_.colliders.state[pair.a],
                                &b = dynamics_.colliders.state[pair.b];
  const Vec3 point = b.position + b.rotation * dynamics_.pairs.patches[contact.pair].center,
             normal = a.rotation * pair.normal,
             velocity = bodies.velocity_at(contact.body_b, point);
  const float speed = dot(bodies.velocity_at(contact.body_a, point) - velocity, normal);
  const float reach =
      (speed + length(options_.gravity) * dynamics_.context.dt) * dynamics_.context.dt;
  if (!(speed > options_.collision_speed) || pair.gap > reach + pair.margin) return;

  // A chip that hits a wall sounds like a chip.
  const bool is_first = first && (!second || first->volume < second->volume);
  const uint32_t body = is_first ? contact.body_a : contact.body_b;
  if (rows_[body] == kNone) {
    rows_[body] = uint32_t(events_.collisions.size());
    events_.collisions.emplace_back();
    collided_.push_back(body);
  }
  DebrisEvent& event = events_.collisions[rows_[body]];
  if (speed * speed <= length_squared(event.velocity)) return;
  event = event_of(body, dynamics_.colliders.info[is_first ? pair.a : pair.b].piece);
  event.position = point + velocity * (std::max(pair.gap, 0.0f) / speed);
  event.velocity = normal * (is_first ? speed : -speed);
}

void Reporter::before_impacts() {
  if (destructibles_.last_serial() == 0) return;
  rows_.resize(dynamics_.bodies.slot_count(), kNone);
  for (const dynamics::Contact& contact : dynamics_.contacts)
    if (contact.load == 0 && !contact.ghost) consider(contact);
  for (const uint32_t body : collided_) rows_[body] = kNone;
  collided_.clear();
}

void Reporter::after_settling() {
  if (destructibles_.last_serial() == 0) return;
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const float least = options_.trail_speed * options_.trail_speed;
  for (const uint32_t body : bodies.awake)
    if (length_squared(bodies.velocity[body]) > least)
      if (const clusters::Cluster* cluster = destructibles_.cluster_of(body))
        events_.trails.push_back(event_of(body, cluster->pieces[0]));
  for (const uint32_t body : dynamics_.just_slept())
    if (const clusters::Cluster* cluster = destructibles_.cluster_of(body))
      events_.sleeps.push_back(event_of(body, cluster->pieces[0]));

  for (BreakEvent& event : events_.breaks) {
    const clusters::Destructible& owner = destructibles_.all()[event.destructible.index];
    const Collection& collection = owner.asset->collection;
    const uint32_t piece =
        clusters::smaller_piece(collection.bonds()[event.bond], collection.pieces());
    event.velocity = destructibles_.state_of(owner, piece).velocity;
  }
}

}  // namespace rubble::debris
