#include "stage.hpp"

namespace rubble::test::sleep_test {
namespace {

/// Two boxes asleep, one on the other, and a third asleep by itself.
struct Sleepers {
  Sleepers() {
    run(world, 1);
    REQUIRE(world.stats().awake_bodies == 0);
  }
  bool asleep(BodyId body) const { return state(world, body).sleeping; }

  World world;
  BodyId ground = add_ground(world);
  BodyId lower = add(world, {.shape = Box{}, .position = {0, 0.5f, 0}});
  BodyId upper =
      add(world, {.shape = Box{}, .material = {.friction = 0}, .position = {0, 1.5f, 0}});
  BodyId loner = add(world, {.shape = Box{}, .position = {5, 0.5f, 0}});
};

TEST_CASE_METHOD(Sleepers, "sleeping bodies do not change, and have no pairs to look at") {
  const uint64_t hash = world.state_hash();
  run(world, 1);
  CHECK(world.state_hash() == hash);
  CHECK(world.stats().pairs == 0);
}

TEST_CASE_METHOD(Sleepers, "a hit wakes an island in time to take the blow, and no other") {
  const BodyId shot =
      add(world, {.shape = Box{}, .position = {0, 1.55f, -1.1f}, .velocity = {0, 0, 10}});
  run(world, kFrame);
  CHECK_FALSE(asleep(lower));
  CHECK(state(world, upper).velocity.z + state(world, shot).velocity.z == Approx(10).epsilon(1e-3));
  run(world, 2 * kFrame);
  CHECK(state(world, upper).velocity.z == Approx(5).epsilon(0.03));
  CHECK(asleep(loner));
}

TEST_CASE_METHOD(Sleepers, "removing a body drops what slept on it") {
  must(world.remove(lower));
  run(world, 0.1f);
  CHECK(asleep(loner));
  run(world, 2);
  CHECK(state(world, upper).position.y == Approx(0.5).margin(1e-3));
  CHECK(asleep(upper));

  must(world.remove(ground));
  run(world, 1);
  CHECK(state(world, loner).velocity.y == Approx(-kGravity).epsilon(0.02));
}

TEST_CASE_METHOD(Sleepers, "moving a body away, even a static one, drops what slept on it") {
  const bool floor = GENERATE(false, true);
  must(world.set_pose(floor ? ground : lower, {floor ? Vec3{0, -9, 0} : Vec3{-5, 0.5f, 0}}));
  run(world, 0.3f);
  CHECK(state(world, upper).velocity.y == Approx(-0.3f * kGravity).epsilon(0.02));
  CHECK(asleep(loner) == !floor);
}

TEST_CASE("killing a body drops what slept on it") {
  World world;
  add_ground(world);
  const BodyId lower = add(world, {.shape = Box{}, .position = {0, 0.5f, 0}});
  const BodyId upper = add(world, {.shape = Box{}, .position = {0, 1.5f, 0}});
  run(world, 1);
  REQUIRE(state(world, upper).sleeping);
  must(world.add_field({Kill{}, Region::below(0.7f)}));
  run(world, 0.3f);
  CHECK_FALSE(world.body(lower));
  CHECK(state(world, upper).velocity.y == Approx(-0.3f * kGravity).epsilon(0.06));
}

TEST_CASE("nothing sleeps with sleep off, or while it drifts") {
  World restless({.sleep = false});
  add_ground(restless);
  const BodyId box = add(restless, {.shape = Box{}, .position = {0, 0.5f, 0}});
  run(restless, 2);
  CHECK_FALSE(state(restless, box).sleeping);

  World space({.gravity = {}});
  const BodyId drifter = add(space, {.shape = Box{}, .velocity = {0.001f, 0, 0}});
  run(space, 10);
  CHECK(state(space, drifter).position.x == Approx(0.01).epsilon(1e-3));
}

}  // namespace
}  // namespace rubble::test::sleep_test
