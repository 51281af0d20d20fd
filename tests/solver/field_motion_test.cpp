// Fields that move things, and fields that move.
#include "blocks.hpp"
#include "stage.hpp"

namespace rubble::test::field_motion_test {
namespace {

/// 600 kg, with an inertia of 100 kg·m² about any axis.
BodyId add_cube(World& world, Vec3 position = {}, Vec3 velocity = {}, Vec3 spin = {}) {
  return add(world, {.shape = Box{},
                     .material = {.density = 600},
                     .position = position,
                     .velocity = velocity,
                     .angular_velocity = spin});
}

/// Four such cubes along x, with an inertia of 3,400 kg·m² across it.
DestructibleId add_bar(World& world, Vec3 position = {}, Vec3 velocity = {}, Vec3 spin = {}) {
  return must(
      world.add_destructible(boxes(even_cuts({4, 1, 1}, {4, 1, 1})), {.material = {.density = 600},
                                                                      .position = position,
                                                                      .velocity = velocity,
                                                                      .angular_velocity = spin}));
}

bool near(Vec3 a, Vec3 b, float margin = 1e-3f) {
  UNSCOPED_INFO(a.x << ", " << a.y << ", " << a.z);
  return length(a - b) < margin;
}

TEST_CASE("a torque turns a body and a cluster by their inertias") {
  World world({.gravity = {}});
  const BodyId cube = add_cube(world, {0, 9, 0});
  const DestructibleId bar = add_bar(world);
  must(world.add_field({.effect = Torque{{0, 340, 0}}, .start = 0.01, .end = 0.51}));
  run(world, 1, GENERATE(1.0f / 24, 1.0f / 240));
  CHECK(near(state(world, cube).angular_velocity, {0, 1.7f, 0}));
  CHECK(near(pieces_of(world, bar)[0].angular_velocity, {0, 0.05f, 0}, 1e-4f));
}

TEST_CASE("an impulse fires once, even if it is added late, and is then gone") {
  World world({.gravity = {}});
  const BodyId cube = add_cube(world, {1.5f, 9, 0});
  const DestructibleId bar = add_bar(world);
  run(world, 1);
  REQUIRE(state(world, cube).sleeping);
  const FieldId id = must(world.add_field(
      {.effect = Impulse{{0, 0, 1200}}, .region = Region::box({1, 30, 9}, {1.5f, 0, 0})}));
  run(world, 0.5f);
  CHECK(near(state(world, cube).velocity, {0, 0, 2}));
  const auto pieces = pieces_of(world, bar);
  CHECK(near((pieces[0].velocity + pieces[3].velocity) / 2, {0, 0, 0.5f}));
  CHECK(near(pieces[0].angular_velocity, {0, -1200 * 1.5f / 3400, 0}));
  check_error(world.remove(id), "field");
}

TEST_CASE("a velocity is set once, or held against gravity") {
  const bool once = GENERATE(true, false);
  World world;
  const BodyId cube = add_cube(world, {2, 0, 0}, {5, 5, 5}, {1, 1, 1});
  must(world.add_field({.effect = LinearVelocity{{0, 3, 0}}, .once = once}));
  must(world.add_field({.effect = AngularVelocity{{0, 0, 2}}, .once = once}));
  run(world, 1, GENERATE(1.0f / 24, 1.0f / 240));
  CHECK(near(state(world, cube).position, {2, once ? 3 - kGravity / 2 : 3, 0}, 0.01f));
  CHECK(near(state(world, cube).angular_velocity, {0, 0, 2}));
}

TEST_CASE("drag follows its exponential at any strength and frame rate") {
  const float rate = GENERATE(0.5f, 30.0f, 1e8f), dt = GENERATE(0.1f, 1.0f / 240);
  CAPTURE(rate, dt);
  World world;
  const Vec3 start{9, 0, 0}, wind{0, 0, 4};
  const BodyId cube = add_cube(world, {0, 9, 0}, start, {0, 2, 0});
  const DestructibleId bar = add_bar(world, {}, start, {0, 2, 0});
  must(world.add_field({Drag{rate, wind}}));
  run(world, 1, dt);
  const float kept = std::exp(-rate);
  const Vec3 terminal = wind + Vec3{0, -kGravity / rate, 0};
  const Vec3 velocity = terminal + (start - terminal) * kept;
  const auto pieces = pieces_of(world, bar);
  CHECK(near(state(world, cube).velocity, velocity));
  CHECK(near((pieces[0].velocity + pieces[3].velocity) / 2, velocity));
  CHECK(near(state(world, cube).angular_velocity, {0, 2 * kept, 0}));
  CHECK(near(pieces[0].angular_velocity, {0, 2 * kept, 0}));
}

TEST_CASE("a curve gives its whole impulse, timed from its field's start, and wakes sleepers") {
  World world({.gravity = {}});
  const BodyId cube = add_cube(world);
  const ScalarValue spike = values::curve({{1, 0}, {1.01f, 6e4f}, {1.02f, 0}});
  must(world.add_field({.effect = Force{spike * Vec3{1, 0, 0}}, .start = 0.5}));
  const float dt = GENERATE(0.1f, 1.0f / 240);
  run(world, 1.4f, dt);
  CHECK(state(world, cube).velocity == Vec3{});
  run(world, 0.6f, dt);
  CHECK(near(state(world, cube).velocity, {1, 0, 0}));
}

TEST_CASE("a field's frame carries its region and its value, and `where` culls") {
  World world({.gravity = {}});
  const BodyId hit = add_cube(world, {10, 3, 0}), culled = add_cube(world, {10, 3, 2});
  const BodyId missed = add_cube(world, {3, 0, 0});
  const FieldId id = must(world.add_field({.effect = Acceleration{{2, 0, 0}},
                                           .region = Region::sphere(2.5f, {3, 0, 0}),
                                           .start = 1,
                                           .where = values::mask(Region::box({99, 99, 1}))}));
  run(world, 1);
  must(world.set_pose(id, {{10, 0, 0}, about({0, 0, 1}, 1.5707963f)}));
  must(world.shift_origin({5, 0, 0}));
  run(world, 0.5f);
  CHECK(near(state(world, hit).velocity, {0, 1, 0}));
  CHECK(state(world, culled).velocity == Vec3{});
  CHECK(state(world, missed).velocity == Vec3{});
}

TEST_CASE("a thin, fast kill field takes sleepers and movers on its way, and no others") {
  World world({.gravity = {}});
  const BodyId sleeper = add_cube(world, {7.3f, 0, 0}), beyond = add_cube(world, {10.6f, 0, 0});
  const BodyId mover = add_cube(world, {9, 2, 0}, {-3, 0, 0});
  const BodyId fleeing = add_cube(world, {-19.7f, 4, 0}, {20, 0, 0});
  must(world.add_field({.effect = Kill{},
                        .region = Region::box({0.1f, 9, 9}),
                        .start = 1,
                        .end = 1.5,
                        .velocity = {20, 0, 0}}));
  run(world, 2, GENERATE(1.0f / 24, 1.0f / 240));
  CHECK_FALSE(world.body(sleeper).ok());
  CHECK_FALSE(world.body(mover).ok());
  CHECK(world.body(beyond).ok());
  CHECK(world.body(fleeing).ok());
}

TEST_CASE("what is disabled stays in place and in sight, and stops nothing") {
  World world;
  const BodyId cube = add_cube(world), fast = add_cube(world, {0, 2, 0}, {0, -5, 0});
  const DestructibleId bar = add_bar(world, {0, -2, 0});
  must(world.add_field({.effect = Disable{1}, .end = 0.1}));
  must(world.add_field({.effect = Release{}}));
  must(
      world.add_field({.effect = Explosion{.radius = 1}, .start = 0.1, .position = {1.5f, -2, 0}}));
  run(world, 1);
  CHECK(state(world, cube).position == Vec3{});
  CHECK(state(world, fast).position.y == Approx(2 - 5 - kGravity / 2).margin(0.01));
  CHECK(pieces_of(world, bar)[3].center == Vec3{1.5f, -2, 0});
  CHECK_FALSE(pieces_of(world, bar)[3].removed);
  CHECK(world.piece_scales(bar)[3] == 1);
  CHECK(count_broken(world, bar) == 0);
}

TEST_CASE("a collision group drops the sleepers in its region through the ground") {
  World world;
  add(world, {.shape = Plane{}, .motion = Motion::Static});
  const BodyId cube = add_cube(world, {0, 0.5f, 2}), outside = add_cube(world, {0, 0.5f, 9});
  const DestructibleId bar = add_bar(world, {0, 0.5f, 0});
  must(world.add_field({.effect = CollisionGroup{.layers = 2, .collides_with = 2},
                        .region = Region::sphere(3),
                        .start = 1,
                        .once = true}));
  run(world, 2);
  CHECK(state(world, cube).position.y == Approx(0.5 - kGravity / 2).margin(0.01));
  CHECK(pieces_of(world, bar)[0].center.y == Approx(0.5 - kGravity / 2).margin(0.01));
  CHECK(state(world, outside).sleeping);
}

}  // namespace
}  // namespace rubble::test::field_motion_test
