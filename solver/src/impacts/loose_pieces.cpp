#include "impacts/loose_pieces.hpp"

#include "impacts/approach.hpp"
#include "impacts/describe.hpp"

namespace rubble::impacts {

bool shove_loose_pieces(dynamics::Dynamics& dynamics, const clusters::Destructibles& destructibles,
                        Ghosts& ghosts, ContactEvents& events) {
  dynamics::Bodies& bodies = dynamics.bodies;
  bool any = false;
  for (const dynamics::Contact& contact : dynamics.contacts) {
    const uint32_t a = contact.body_a, b = contact.body_b;
    if (!contact.ghost || !(ghosts.passage(a, b) || ghosts.passage(b, a))) continue;
    const uint32_t piece = ghosts.passage(a, b) ? b : a;
    if (can_break(piece, destructibles)) continue;

    breaking::Impact first{.time = dynamics.context.dt};
    for_each_point(contact, dynamics, [&](const breaking::Impact& impact, float time) {
      if (time < first.time) first = {time, impact.point, impact.normal, impact.speed};
    });
    if (first.speed == 0) continue;
    // On the line from a sphere's centre, the lever is the same before the touch as at it.
    const Vec3 lever_a = cross(first.point - bodies.position[a], first.normal),
               lever_b = cross(first.point - bodies.position[b], first.normal);
    const Vec3 spin_a = bodies.world_inverse_inertia(a) * lever_a,
               spin_b = bodies.world_inverse_inertia(b) * lever_b;
    const float impulse = first.speed / (bodies.inverse_mass[a] + bodies.inverse_mass[b] +
                                         dot(lever_a, spin_a) + dot(lever_b, spin_b));
    dynamics.rouse(piece);
    bodies.velocity[a] -= first.normal * (impulse * bodies.inverse_mass[a]);
    bodies.velocity[b] += first.normal * (impulse * bodies.inverse_mass[b]);
    bodies.angular_velocity[a] -= spin_a * impulse;
    bodies.angular_velocity[b] += spin_b * impulse;
    const dynamics::Pair& pair = dynamics.pairs.pairs[contact.pair];
    events.add({a, b}, {pair.a, pair.b}, {{}, {}, first.point, first.normal, impulse, first.speed});
    ghosts.let_out(piece);
    any = true;
  }
  return any;
}

}  // namespace rubble::impacts
