#include "ordinary_bodies.hpp"

#include "core/cube_root.hpp"

namespace rubble {

Result<BodyId> OrdinaryBodies::add(const BodyOptions& options, bool was_dynamic) {
  const bool dynamic = options.motion == Motion::Dynamic;
  if (dynamic && std::holds_alternative<HeightField>(options.shape))
    return Error{"a height field cannot be dynamic"};
  if (dynamic && std::holds_alternative<Plane>(options.shape))
    return Error{"a plane cannot be dynamic"};
  const bool solid = (dynamic || was_dynamic || options.sensor) &&
                     std::holds_alternative<TriangleMesh>(options.shape);
  const auto made = cache_.get(options.shape, solid, dynamics_.context.simd);
  if (!made) return made.error();
  const std::shared_ptr<const collision::Model>& model = *made;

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
  dynamics_.provide_for_awake();
  return id_of(body);
}

void OrdinaryBodies::remove(uint32_t body) {
  dynamics_.colliders.release(
      {dynamics_.bodies.compound[body].first_collider, uint32_t(models_[body]->parts.size())});
  dynamics_.remove(body);
  models_[body].reset();
}

void OrdinaryBodies::point_to_models() {
  for (uint32_t body = 0; body < models_.size(); ++body) {
    if (!models_[body]) continue;
    const collision::Model& model = *models_[body];
    dynamics::ColliderSet& set = dynamics_.bodies.compound[body];
    set.hierarchy = model.hierarchy ? &*model.hierarchy : nullptr;
    for (uint32_t part = 0; part < model.parts.size(); ++part)
      dynamics_.colliders.info[set.first_collider + part].geometry = &model.parts[part];
  }
}

RemovalEvent OrdinaryBodies::removal_of(uint32_t body) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  return {id_of(body), bodies.frame(body), edge_of_cube(float(models_[body]->mass.volume)),
          bodies.velocity[body],
          dynamics_.colliders.info[bodies.compound[body].first_collider].tag};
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
