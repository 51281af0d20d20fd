// Contacts in hard cases: on light bodies that joints hold, in bounces, and under fast spin.
#include "stage.hpp"

namespace rubble::test::hard_contacts_test {
namespace {

BodyId add_plate(World& world, float density) {
  return add(world, {.shape = Box{{1, 0.05f, 1}}, .material = {.density = density}});
}

TEST_CASE("A heavy box lands and rests on a light plate that a joint holds") {
  const float density = GENERATE(24.0f, 240.0f), drop = GENERATE(0.0f, 1.7f);
  const bool trapdoor = GENERATE(false, true);
  CAPTURE(density, drop, trapdoor);
  World world;
  JointOptions options{.b = add_plate(world, density), .anchor = {-0.5f, 0, 0}};
  if (trapdoor) options.type = HingeJoint{.axis = {0, 0, 1}, .limits = {0, 1}};
  const JointId joint = must(world.add_joint(options));
  const BodyId box =
      add(world, {.shape = Box{{0.5f, 0.5f, 0.5f}}, .position = {0, 0.275f + drop, 0}});
  run(world, 3);
  CHECK(length(state(world, box).position - Vec3{0, 0.275f, 0}) < 0.01f);
  CHECK(state(world, box).sleeping);
  CHECK(length(must(world.joint(joint)).force) ==
        Approx((300 + density * 0.05) * kGravity).epsilon(0.02));
}

TEST_CASE("A shot stops at a light plate that is held fast, and shoves one that can slide") {
  const Limit travel = GENERATE(Limit{}, Limit{-99, 0}, Limit{0, 99}, Limit{0, 0});
  const bool held = travel.low == 0;
  CAPTURE(travel.low, travel.high);
  World world({.gravity = {0, travel.high == 0 ? 1.0f : -1.0f, 0}});
  must(world.add_joint({.type = SliderJoint{.axis = {0, 1, 0}, .limits = travel},
                        .b = add_plate(world, 200),
                        .motor = {.max_force = 1}}));
  const BodyId shot = add(world, {.shape = Sphere{0.1f},
                                  .material = {.density = 7800},
                                  .position = {0.1f, 2, 0},
                                  .velocity = {0, -50, 0}});
  run(world, 0.3f);
  const float mass = state(world, shot).mass;
  CHECK(state(world, shot).velocity.y == Approx(held ? 0 : -50 * mass / (mass + 10)).margin(1));
}

TEST_CASE("A bounce has its height, wherever in a step it falls") {
  const float dt = 1.0f / float(GENERATE(24, 50, 60, 144)), restitution = GENERATE(0.3f, 0.9f);
  for (int i = 0; i < 60; ++i) {
    const float drop = 1 + 0.013f * float(i);
    World world;
    add_ground(world);
    const BodyId ball = add(world, {.shape = Sphere{0.1f},
                                    .material = {.restitution = restitution},
                                    .position = {0, drop + 0.1f, 0}});
    while (state(world, ball).velocity.y <= 0 && world.time() < 2) run(world, dt, dt);
    run(world, 2 * dt, dt);
    const BodyState now = state(world, ball);
    CAPTURE(dt, restitution, drop);
    CHECK(now.position.y - 0.1f + now.velocity.y * now.velocity.y / (2 * kGravity) ==
          Approx(restitution * restitution * drop).epsilon(0.02));
  }
}

TEST_CASE("A box falls close beside another without catching on it") {
  const float gap = GENERATE(0.001f, 0.005f), height = 1 + 0.01f * float(GENERATE(range(1, 30)));
  CAPTURE(gap, height);
  World world;
  add(world, {.shape = Box{}, .motion = Motion::Static});
  const BodyId box = add(world, {.shape = Box{}, .position = {1 + gap, height, 0}});
  run(world, 1.5f);
  CHECK(state(world, box).velocity.y == Approx(-1.5f * kGravity).epsilon(1e-3));
  CHECK(length(state(world, box).angular_velocity) < 1e-3f);
}

TEST_CASE("A winch needs room to wind") {
  World world;
  check_error(world.add_joint({.type = DistanceJoint{.other_anchor = {0, 1, 0}},
                               .b = add_plate(world, 100),
                               .motor = {.speed = -1, .max_force = 1e3f}}),
              "limits");
}

TEST_CASE("A thin capsule rolls on, at up to half a turn in a step") {
  const float dt = 1.0f / float(GENERATE(24, 60, 144)),
              speed = GENERATE(1.0f, 2.0f, 3.0f) * 0.05f / dt;
  CAPTURE(dt, speed);
  World world;
  add_ground(world);
  const BodyId rod = add(world, {.shape = Capsule{0.05f, 1},
                                 .position = {0, 0.05f, 0},
                                 .rotation = about({1, 0, 0}, 1.5707964f),
                                 .velocity = {speed, 0, 0},
                                 .angular_velocity = {0, 0, -speed / 0.05f}});
  run(world, 3, dt);
  CHECK(length(state(world, rod).velocity - Vec3{speed, 0, 0}) < 0.02f * speed);
}

TEST_CASE("Rolling resistance stops a ball that spins on the spot") {
  World world;
  add_ground(world);
  const BodyId ball = add(world, {.shape = Sphere{0.5f},
                                  .material = {.rolling_resistance = 0.05f},
                                  .position = {0, 0.5f, 0},
                                  .angular_velocity = {0, 5, 0}});
  run(world, 1);
  CHECK(state(world, ball).angular_velocity.y ==
        Approx(5 - 0.05 * kGravity / (0.4 * 0.5)).epsilon(0.02));
  run(world, 2);
  CHECK(state(world, ball).sleeping);
}

}  // namespace
}  // namespace rubble::test::hard_contacts_test
