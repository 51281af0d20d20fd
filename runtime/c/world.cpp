// Worlds, bodies and joints.
#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

namespace {

constexpr auto kWorld = MEMBERS(m.gravity, m.sleep, m.max_debris, m.collision_speed, m.trail_speed);
constexpr auto kBody = MEMBERS(m.position, m.rotation, m.velocity, m.angular_velocity, m.damping,
                               m.filter, m.contact_events, m.sensor);
constexpr auto kJoint =
    MEMBERS(m.a, m.b, m.anchor, m.motor, m.break_force, m.break_torque, m.collide);

}  // namespace

DEFAULTS(rubble_world_options) { return convert<rubble_world_options>(WorldOptions{}, kWorld); }
DEFAULTS(rubble_body_options) { return convert<rubble_body_options>(BodyOptions{}, kBody); }
DEFAULTS(rubble_joint_options) {
  auto options = convert<rubble_joint_options>(JointOptions{}, kJoint);
  const BallJoint ball;
  options.axis = c(ball.axis);
  options.limits = c(ball.twist);
  options.swing = ball.swing;
  return options;
}

const std::shared_ptr<World>& c_api::direct(const rubble_world* world) {
  if (!NEED(world).it) refuse("a scene's world", "can do this only in a hook");
  return world->it;
}

WorldOptions c_api::world_of(const rubble_world_options* options) {
  const auto given = READ(options);
  auto world = convert<WorldOptions>(given, kWorld);
  if (given.executor) world.executor = given.executor->it;
  world.simd = choice(given.simd, Simd::Avx512, "simd");
  world.broad_phase = choice(given.broad_phase, SpatialIndex::Hybrid, "broad_phase");
  return world;
}

namespace {

JointType type_of(const rubble_joint_options& joint) {
  const Limit limit = cpp(joint.limits);
  switch (joint.type) {
    case RUBBLE_JOINT_FIXED: return FixedJoint{};
    case RUBBLE_JOINT_BALL: return BallJoint{cpp(joint.axis), joint.swing, limit};
    case RUBBLE_JOINT_HINGE: return HingeJoint{cpp(joint.axis), limit};
    case RUBBLE_JOINT_SLIDER: return SliderJoint{cpp(joint.axis), limit};
    case RUBBLE_JOINT_DISTANCE:
      if (limit.low == -kUnlimited && limit.high == kUnlimited)
        return DistanceJoint{cpp(joint.other_anchor)};
      return DistanceJoint{cpp(joint.other_anchor), limit};
    default: refuse("the joint's type", "is unknown");
  }
}

}  // namespace

BodyOptions c_api::body_of(const rubble_body_options* options) {
  const auto given = READ(options);
  auto body = convert<BodyOptions>(given, kBody);
  if (given.shape) body.shape = given.shape->it;
  body.material = material_of(given.material);
  body.motion = choice(given.motion, Motion::Kinematic, "motion");
  return body;
}

rubble_error* rubble_world_create(const rubble_world_options* options, rubble_world** world) {
  return create(world, [&] {
    const WorldOptions wanted = world_of(options);
    auto made = std::make_shared<World>(wanted);
    must(made->set_options(wanted));  // A constructor cannot refuse them.
    return made;
  });
}

void rubble_world_free(rubble_world* world) { delete world; }

rubble_error* rubble_world_set_options(rubble_world* world, const rubble_world_options* options) {
  return guard([&] { must(ASK(set_options(world_of(options)))); });
}

rubble_error* rubble_world_step(rubble_world* world, float dt) {
  return guard([&] { must(direct(world)->step(dt)); });
}

rubble_error* rubble_world_shift_origin(rubble_world* world, rubble_vec3 origin) {
  return guard([&] { must(direct(world)->shift_origin(cpp(origin))); });
}

rubble_error* rubble_world_describe(const rubble_world* world, rubble_world_info* info) {
  return guard([&] {
    rubble_world_info all{};
    if (NEED(world).it) {
      const StepStats& stats = world->it->stats();
      all =
          convert<rubble_world_info>(stats, MEMBERS(m.awake_bodies, m.pairs, m.contacts, m.waves));
      for (const StepStats::Stage& stage : stats.stages) all.step_ms += stage.ms;
    } else {
      all.step_ms = world->of_scene->stats().physics_ms;
    }
    all.time = ASK(time());
    WRITE(info, all);
  });
}

rubble_error* rubble_world_state_hash(const rubble_world* world, uint64_t* hash) {
  return guard([&] { NEED(hash) = direct(world)->state_hash(); });
}

rubble_error* rubble_world_moved(const rubble_world* world, const rubble_body_or_piece** moved,
                                 size_t* count) {
  return guard([&] { lend(ASK(moved()), moved, count); });
}

rubble_error* rubble_world_add_body(rubble_world* world, const rubble_body_options* options,
                                    rubble_body_id* body) {
  return guard([&] {
    need(READ(options).shape, "the body's shape");
    offer(body, must(ASK(add_body(body_of(options)))));
  });
}

rubble_error* rubble_world_remove_body(rubble_world* world, rubble_body_id body) {
  return guard([&] { must(ASK(remove(cpp(body)))); });
}

rubble_error* rubble_world_body(const rubble_world* world, rubble_body_id body,
                                rubble_body_state* state) {
  return guard([&] {
    WRITE_MEMBERS(state, must(ASK(body(cpp(body)))), m.position, m.rotation, m.velocity,
                  m.angular_velocity, m.mass, m.sleeping);
  });
}

rubble_error* rubble_world_set_body_filter(rubble_world* world, rubble_body_id body,
                                           rubble_filter filter) {
  return guard([&] { must(ASK(set_filter(cpp(body), cpp(filter)))); });
}

rubble_error* rubble_world_set_target(rubble_world* world, rubble_body_id body,
                                      rubble_transform target) {
  return guard([&] { must(ASK(set_target(cpp(body), cpp(target)))); });
}

rubble_error* rubble_world_set_pose(rubble_world* world, rubble_body_or_piece what,
                                    rubble_transform pose) {
  return guard([&] { must(ASK(set_pose(cpp(what), cpp(pose)))); });
}

rubble_error* rubble_world_set_velocity(rubble_world* world, rubble_body_or_piece what,
                                        rubble_vec3 velocity, rubble_vec3 angular_velocity) {
  return guard([&] { must(ASK(set_velocity(cpp(what), cpp(velocity), cpp(angular_velocity)))); });
}

rubble_error* rubble_world_apply_impulse(rubble_world* world, rubble_body_or_piece what,
                                         rubble_vec3 impulse, rubble_vec3 point) {
  return guard([&] { must(ASK(apply_impulse(cpp(what), cpp(impulse), cpp(point)))); });
}

rubble_error* rubble_world_add_joint(rubble_world* world, const rubble_joint_options* options,
                                     rubble_joint_id* joint) {
  return guard([&] {
    const auto given = READ(options);
    auto wanted = convert<JointOptions>(given, kJoint);
    wanted.type = type_of(given);
    offer(joint, must(ASK(add_joint(wanted))));
  });
}

rubble_error* rubble_world_remove_joint(rubble_world* world, rubble_joint_id joint) {
  return guard([&] { must(ASK(remove(cpp(joint)))); });
}

rubble_error* rubble_world_joint(const rubble_world* world, rubble_joint_id joint,
                                 rubble_joint_state* state) {
  return guard([&] {
    WRITE_MEMBERS(state, must(ASK(joint(cpp(joint)))), m.position, m.speed, m.force, m.torque);
  });
}

rubble_error* rubble_world_set_motor(rubble_world* world, rubble_joint_id joint,
                                     rubble_motor motor) {
  return guard([&] { must(ASK(set_motor(cpp(joint), cpp(motor)))); });
}
