#include "ordinary_bodies.hpp"

namespace rubble {

Result<BodyId> OrdinaryBodies::add(const BodyOptions& options) {
  auto made = collision::Model::of(options.shape, options.motion == Motion::Dynamic,
                                   dynamics_.context.simd);
  if (!made) return made.error();
  const auto model = std::make_shared<const collision::Model>(*std::move(made));
  const bool plane = std::holds_alternative<Plane>(options.shape);
  const float radius = model->parts[0].outer_radius();
  if (!plane && (radius < 1e-5f || radius > 1e6f))
    return Error{"a body must be from 0.02 mm to 2,000 km across"};

  dynamics::Bodies& bodies = dynamics_.bodies;
  const uint32_t body = bodies.add();
  models_.resize(bodies.slot_count());
  models_[body] = model;
  const uint32_t first = dynamics_.colliders.allocate(uint32_t(model->parts.size())).first;
  bodies.compound[body].hierarchy = model->hierarchy ? &*model->hierarchy : nullptr;
  bodies.compound[body].first_collider = first;
  for (uint32_t part = 0; part < model->parts.size(); ++part) {
    dynamics_.colliders.info[first + part] =
        dynamics::Collider::of(model->parts[part], {}, options.material);
    dynamics_.attach(first + part, body);
  }

  bodies.traits[body] = {options.filter, options.damping, options.contact_events, options.sensor};
  bodies.position[body] = options.position;
  bodies.rotation[body] = normalized(options.rotation);
  bodies.velocity[body] = options.velocity;
  bodies.angular_velocity[body] = options.angular_velocity;
  dynamics_.set_mass(body, options.motion, model->mass, options.material.density);
  dynamics_.commit(body);
  return id_of(body);
}

void OrdinaryBodies::remove(uint32_t body) {
  dynamics_.colliders.release(
      {dynamics_.bodies.compound[body].first_collider, uint32_t(models_[body]->parts.size())});
  dynamics_.remove(body);
  models_[body].reset();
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
