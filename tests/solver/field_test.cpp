// What fields do to ordinary bodies.
#include "stage.hpp"

namespace rubble::test {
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
  CHECK(world.events().removals[0].body == lower);
  CHECK(world.events().removals[0].transform.position.y == Approx(0.5).margin(1e-3));
  CHECK_FALSE(world.body(lower).ok());
  CHECK(world.body(upper).ok());
  run(world, 1);
  CHECK_FALSE(world.body(upper).ok());
  CHECK(world.body(ground).ok());
}

}  // namespace
}  // namespace rubble::test
