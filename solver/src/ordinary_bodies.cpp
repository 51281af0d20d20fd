#include "ordinary_bodies.hpp"

namespace rubble {

Result<BodyId> OrdinaryBodies::add(const BodyOptions& options) {
  collision::Solid solid = collision::solid_of(options.shape);
  const bool plane = solid.geometry.kind == collision::Geometry::Kind::Plane;
  if (plane && options.motion == Motion::Dynamic) return Error{"a plane cannot be dynamic"};
  const float radius = solid.geometry.outer_radius();
  if (!plane && (radius < 1e-5f || radius > 1e6f))
    return Error{"a body must be from 0.02 mm to 2,000 km across"};

  dynamics::Bodies& bodies = dynamics_.bodies;
  const uint32_t body = bodies.add();
  geometries_.resize(bodies.slot_count());
  geometries_[body] = std::make_unique<collision::Geometry>(std::move(solid.geometry));
  const uint32_t collider = dynamics_.colliders.allocate(1).first;
  dynamics_.colliders.info[collider] = {geometries_[body].get(), geometries_[body]->center,
                                        options.material.friction, options.material.restitution};
  dynamics_.attach(collider, body);

  bodies.position[body] = options.position;
  bodies.rotation[body] = normalized(options.rotation);
  bodies.velocity[body] = options.velocity;
  bodies.angular_velocity[body] = options.angular_velocity;
  dynamics_.set_mass(body, options.motion, solid.mass, options.material.density);
  dynamics_.commit(body);
  return id_of(body);
}

void OrdinaryBodies::remove(uint32_t body) {
  dynamics_.colliders.release({dynamics_.bodies.compound[body].colliders[0], 1});
  dynamics_.remove(body);
  geometries_[body].reset();
}

BodyState OrdinaryBodies::state(uint32_t body) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const Transform frame = bodies.frame(body);
  return {.position = frame.position,
          .rotation = frame.rotation,
          .velocity = bodies.velocity_at(body, frame.position),
          .angular_velocity = bodies.angular_velocity[body],
          .mass = bodies.is_dynamic(body) ? 1 / bodies.inverse_mass[body] : 0,
          .sleeping = bodies.is_asleep(body)};
}

}  // namespace rubble
