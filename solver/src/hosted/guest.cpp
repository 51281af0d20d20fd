#include "hosted/guest.hpp"

#include "placement.hpp"

namespace rubble::hosted {

Result<void> validate(const Breaker::Movement& movement) {
  if (auto valid = validate_pose({movement.position, movement.rotation}); !valid) return valid;
  return validate_velocities(movement.velocity, movement.angular_velocity);
}

Result<std::unique_ptr<Guest>> Guest::create(const Breaker::Body& body,
                                             dynamics::Dynamics& dynamics) {
  if (auto valid = rubble::validate(body.shape); !valid) return valid.error();
  if (auto valid = validate(body.movement); !valid) return valid.error();
  if (auto valid = rubble::validate(Material{.friction = body.friction}); !valid)
    return valid.error();
  if (!(body.mass == 0 || (body.mass >= 1e-9f && body.mass <= 1e15f)))
    return Error{"a mass must be 0, or from 1e-9 to 1e15 kg"};
  if (body.mass > 0 && (std::holds_alternative<Plane>(body.shape) ||
                        std::holds_alternative<HeightField>(body.shape)))
    return Error{"a plane or a height field cannot have a mass"};
  Result<collision::Model> model =
      collision::Model::of(body.shape, body.mass > 0, dynamics.context.simd);
  if (!model) return model.error();
  return std::make_unique<Guest>(body, *std::move(model), dynamics);
}

Guest::Guest(const Breaker::Body& body, collision::Model model, dynamics::Dynamics& dynamics)
    : dynamics_(dynamics),
      model_(std::move(model)),
      colliders_(dynamics.colliders.allocate(uint32_t(model_.parts.size()))),
      body_(dynamics.bodies.add()) {
  dynamics::Bodies& bodies = dynamics.bodies;
  bodies.compound[body_].first_collider = colliders_.first;
  for (uint32_t part = 0; part < colliders_.count; ++part) {
    dynamics.colliders.info[colliders_.first + part] =
        dynamics::Collider::of(model_.parts[part], {}, {.friction = body.friction});
    dynamics.attach(colliders_.first + part, body_);
  }
  bodies.position[body_] = body.movement.position;
  bodies.rotation[body_] = normalized(body.movement.rotation);
  bodies.velocity[body_] = body.movement.velocity;
  bodies.angular_velocity[body_] = body.movement.angular_velocity;
  if (body.mass > 0)
    dynamics.set_mass(body_, Motion::Dynamic, model_.mass, body.mass / model_.mass.volume);
  else
    dynamics.set_mass(body_, Motion::Kinematic, model_.mass, 1);
  dynamics.commit(body_);
}

Guest::~Guest() {
  dynamics_.colliders.release(colliders_);
  dynamics_.remove(body_);
  dynamics_.colliders.recycle();
}

Breaker::Movement Guest::movement() const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const Transform frame = bodies.frame(body_);
  return {frame.position, frame.rotation, bodies.velocity_at(body_, frame.position),
          bodies.angular_velocity[body_]};
}

}  // namespace rubble::hosted
