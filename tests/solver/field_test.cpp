// What fields do to ordinary bodies.
#include "blocks.hpp"
#include "stage.hpp"

namespace rubble::test::field_test {
namespace {

TEST_CASE("a force gives its impulse over exactly its time, to the bodies in its region") {
  const float dt = GENERATE(1.0f / 24, 1.0f / 60);
  World world({.gravity = {}});
  const BodyId light = add(world, {.shape = Box{}, .material = {.density = 100}});
  const BodyId heavy = add(world, {.shape = Box{}, .position = {2, 0, 0}});
  const BodyId outside = add(world, {.shape = Box{}, .position = {5.2f, 0, 0}});
  must(world.add_field({Force{{0, 0, 500}}, Region::box({10, 10, 10}), 1.01, 1.32}));
  run(world, 1, dt);
  CHECK(state(world, light).velocity == Vec3{});
  run(world, 1, dt);
  CHECK(state(world, light).velocity.z == Approx(500 * 0.31 / 100).epsilon(1e-4));
  CHECK(state(world, heavy).velocity.z == Approx(500 * 0.31 / 2400).epsilon(1e-4));
  CHECK(state(world, outside).velocity == Vec3{});
}

TEST_CASE("an acceleration lifts sleeping bodies of any size, until it is removed") {
  World world;
  add_ground(world);
  const BodyId small = add(world, {.shape = Sphere{0.1f}, .position = {0, 0.1f, 0}});
  const BodyId large = add(world, {.shape = Box{}, .position = {2, 0.5f, 0}});
  run(world, 1);
  REQUIRE(state(world, large).sleeping);
  const FieldId lift = must(world.add_field({Acceleration{{0, kGravity + 5, 0}}}));
  run(world, 1);
  must(world.remove(lift));
  run(world, 0.5f);
  for (const BodyId body : {small, large})
    CHECK(state(world, body).velocity.y == Approx(5 - kGravity / 2).margin(0.05));
}

TEST_CASE("a sleep field stops what is slow within it, but not what has just begun to fall") {
  World world;
  add_ground(world);
  const auto roll = [&](float z, float speed) {
    return add(world, {.shape = Sphere{0.1f},
                       .position = {0, 0.1f, z},
                       .velocity = {speed, 0, 0},
                       .angular_velocity = {0, 0, -10 * speed}});
  };
  const BodyId slow = roll(0, 0.15f), fast = roll(1, 0.3f), outside = roll(9, 0.15f);
  const BodyId dropped = add(world, {.shape = Sphere{0.1f}, .position = {0, 2, -1}});
  must(world.add_field({Sleep{0.2f}, Region::sphere(5)}));
  run(world, 2);
  CHECK(state(world, slow).sleeping);
  CHECK(state(world, fast).position.x == Approx(0.6).epsilon(0.01));
  CHECK(state(world, outside).position.x == Approx(0.3).epsilon(0.01));
  CHECK(state(world, dropped).position.y == Approx(0.1).margin(0.002));
}

TEST_CASE("a kill field takes bodies whose centre enters it, and says so") {
  World world;
  const BodyId ground = add_ground(world);
  const BodyId lower = add(world, {.shape = Box{}, .position = {0, 0.5f, 0}});
  const BodyId upper = add(world, {.shape = Box{}, .position = {0, 1.5f, 0}});
  must(world.add_field({Kill{}, Region::below(0.7f), 1}));
  run(world, 1);
  REQUIRE(state(world, upper).sleeping);

  run(world, kFrame);
  REQUIRE(world.events().removals.size() == 1);
  CHECK(world.events().removals[0].what.body == lower);
  CHECK(world.events().removals[0].pose.position.y == Approx(0.5).margin(1e-3));
  CHECK_FALSE(world.body(lower).ok());
  CHECK(world.body(upper).ok());
  run(world, 1);
  CHECK_FALSE(world.body(upper).ok());
  CHECK(world.body(ground).ok());
}

TEST_CASE("a sleep field leaves nothing in the air") {
  const float gravity = GENERATE(9.81f, 1.62f), fps = GENERATE(12.0f, 60.0f, 240.0f);
  CAPTURE(gravity, fps);
  World world({.gravity = {0, -gravity, 0}});
  add_ground(world);
  add(world, {.shape = Box{{1, 9, 1}}, .motion = Motion::Static, .position = {-1, 0, 0}});
  const BodyId by_wall = add(world, {.shape = Box{}, .position = {0, 3, 0}});
  const BodyId by_sleeper = add(world, {.shape = Box{}, .position = {4, 1.55f, 0}});
  add(world, {.shape = Box{}, .position = {5.005f, 0.5f, 0}});
  const BodyId thrown = add(world, {.shape = Box{}, .position = {2, 1, 0}, .velocity = {0, 2, 0}});
  must(world.add_field({Sleep{1}}));
  run(world, 5, 1 / fps);
  for (const BodyId body : {by_wall, by_sleeper, thrown}) {
    CHECK(state(world, body).position.y == Approx(0.5).margin(0.01));
    CHECK(state(world, body).sleeping);
  }
}

TEST_CASE("a sleep field stops a slow body that has no weight") {
  World world({.gravity = {}});
  const BodyId drifter = add(world, {.shape = Box{}, .velocity = {0.1f, 0, 0}});
  must(world.add_field({Sleep{}}));
  run(world, 0.2f);
  CHECK(state(world, drifter).sleeping);
}

TEST_CASE("under a sleep field, a slow platform still carries a stack") {
  const Vec3 velocity = GENERATE(Vec3{0, 0.1f, 0}, Vec3{0, -0.1f, 0}, Vec3{0.15f, 0, 0});
  World world;
  add(world, {.shape = Box{{3, 1, 3}}, .motion = Motion::Kinematic, .velocity = velocity});
  add(world, {.shape = Box{}, .position = {0, 1, 0}});
  const BodyId top = add(world, {.shape = Box{}, .position = {0, 2, 0}});
  must(world.add_field({Sleep{}}));
  run(world, 3);
  CHECK(length(state(world, top).position - Vec3{0, 2, 0} - velocity * 3) < 0.02f);
}

TEST_CASE("under a sleep field, a slow ram wakes and pushes a row of sleepers") {
  World world;
  add_ground(world);
  add(world, {.shape = Box{},
              .motion = Motion::Kinematic,
              .position = {-1.1f, 0.5f, 0},
              .velocity = {0.1f, 0, 0}});
  add(world, {.shape = Box{}, .position = {0, 0.5f, 0}});
  const BodyId last = add(world, {.shape = Box{}, .position = {1.1f, 0.5f, 0}});
  must(world.add_field({Sleep{}}));
  run(world, 0.5f);
  REQUIRE(state(world, last).sleeping);
  run(world, 4.5f);
  CHECK(state(world, last).position.x == Approx(1.4).margin(0.02));
}

TEST_CASE("a kill field takes what crosses it between two steps, but only in its time") {
  const Region region =
      GENERATE(Region::box({4, 4, 0.01f}, {0, 0, 11}), Region::sphere(0.2f, {0, 0, 11}));
  const double end = GENERATE(0.105, 0.115);  // The bodies arrive at 0.11 s.
  World world({.gravity = {}});
  const Vec3 velocity{0, 0, 100};
  const BodyId ball =
      add(world, {.shape = Sphere{0.01f}, .position = {0, 0.15f, 0}, .velocity = velocity});
  const DestructibleId bar = must(
      world.add_destructible(boxes(even_cuts({9, 0.1f, 0.1f}, {3, 1, 1})), {.velocity = velocity}));
  must(world.add_field({Kill{}, region, 0, end}));
  run(world, 0.5f, 1.0f / 24);
  CHECK(world.body(ball).ok() == (end < 0.11));
  CHECK(pieces_of(world, bar)[1].removed == (end > 0.11));
  CHECK_FALSE(pieces_of(world, bar)[0].removed);
}

}  // namespace
}  // namespace rubble::test::field_test
