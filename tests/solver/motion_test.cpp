// Rigid bodies, against mechanics worked out by hand.
#include <numbers>

#include "blocks.hpp"
#include "brute_force.hpp"
#include "stage.hpp"

namespace rubble::test::motion_test {
namespace {

const WorldOptions kWeightless{.gravity = {}};

TEST_CASE("a thrown body follows a parabola, undamped") {
  World world;
  const BodyId ball = add(world, {.shape = Sphere{}, .velocity = {3, 10, 0}});
  run(world, 2);
  CHECK(state(world, ball).velocity.x == 3);
  CHECK(state(world, ball).velocity.y == Approx(10 - 2 * kGravity).epsilon(1e-4));
  CHECK(state(world, ball).position.x == Approx(6).epsilon(1e-4));
  CHECK(state(world, ball).position.y == Approx(20 - 2 * kGravity).margin(1e-3));
}

TEST_CASE("a body spins about its centre of mass, wherever its frame is") {
  World world(kWeightless);
  Convex cube;
  for (int c = 0; c < 8; ++c)
    cube.points.push_back({c & 1 ? 2.5f : 1.5f, c & 2 ? 0.5f : -0.5f, c & 4 ? 0.5f : -0.5f});
  // The frame's velocity is that which leaves the centre, at (2, 0, 0), still.
  constexpr float kSpin = std::numbers::pi_v<float>;
  const BodyId body = add(
      world, {.shape = cube, .velocity = {0, -2 * kSpin, 0}, .angular_velocity = {0, 0, kSpin}});
  CHECK(state(world, body).mass == Approx(2400));
  run(world, 1);
  CHECK(length(state(world, body).position - Vec3{4, 0, 0}) < 1e-3f);
}

TEST_CASE("a sliding box stops where friction says") {
  const float dt = GENERATE(1.0f / 30, 1.0f / 60, 1.0f / 240);
  World world;
  add_ground(world);
  const BodyId box =
      add(world, {.shape = Box{{1, 0.2f, 1}}, .position = {0, 0.1f, 0}, .velocity = {3, 0, 4}});
  run(world, 2, dt);
  const float distance = 25 / (2 * 0.6f * kGravity);
  CHECK(state(world, box).position.x == Approx(0.6f * distance).epsilon(0.02));
  CHECK(state(world, box).position.z == Approx(0.8f * distance).epsilon(0.02));
}

TEST_CASE("a block on a slope holds below the friction angle and slides above it") {
  const float angle = std::atan(0.6f) + GENERATE(-0.03f, 0.15f);
  const Quat tilt = about({0, 0, 1}, angle);
  World world({.sleep = false});
  add(world, {.shape = Plane{}, .motion = Motion::Static, .rotation = tilt});
  const Vec3 start = tilt * Vec3{0, 0.1f, 0};
  const BodyId box = add(world, {.shape = Box{{1, 0.2f, 1}}, .position = start, .rotation = tilt});
  run(world, 2);
  const float pull = std::max(0.0f, kGravity * (std::sin(angle) - 0.6f * std::cos(angle)));
  CHECK(length(state(world, box).position - start) == Approx(2 * pull).epsilon(0.02).margin(2e-3));
}

TEST_CASE("a skidding ball rolls on at five sevenths of its speed") {
  World world;
  add_ground(world);
  const BodyId ball =
      add(world, {.shape = Sphere{0.2f}, .position = {0, 0.2f, 0}, .velocity = {7, 0, 0}});
  run(world, 5);
  CHECK(state(world, ball).velocity.x == Approx(5).epsilon(0.01));
  CHECK(state(world, ball).angular_velocity.z == Approx(-25).epsilon(0.01));
}

TEST_CASE("a ball bounces to its restitution squared of the height") {
  const float height = GENERATE(1.0f, 1.7f, 4.0f);
  World world;
  add_ground(world);
  const BodyId ball = add(world, {.shape = Sphere{0.1f},
                                  .material = {.restitution = 0.8f},
                                  .position = {0, height + 0.1f, 0}});
  run(world, std::sqrt(2 * height / kGravity) + 0.1f);
  float top = 0;
  for (int step = 0; step < 60; ++step) {
    run(world, kFrame);
    top = std::max(top, state(world, ball).position.y - 0.1f);
  }
  CHECK(top == Approx(0.64f * height).epsilon(0.02));
}

TEST_CASE("colliding bodies keep their momentum and gain no speed") {
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    World world(kWeightless);
    const Vec3 velocity = random.direction() * float(random.between(1, 100));
    const BodyId rock = add(world, {.shape = Box{{1, 0.6f, 0.4f}}, .rotation = random.rotation()});
    const BodyId ball = add(world, {.shape = Sphere{0.2f},
                                    .position = normalized(velocity) * -2 + random.in_cube() * 0.1f,
                                    .velocity = velocity});
    run(world, 3);
    const BodyState a = state(world, rock), b = state(world, ball);
    CHECK(length(a.velocity) > 0.02f * length(velocity));
    CHECK(length(a.velocity * a.mass + (b.velocity - velocity) * b.mass) <
          1e-4f * b.mass * length(velocity));
    CHECK(a.mass * length_squared(a.velocity) + b.mass * length_squared(b.velocity) <
          b.mass * length_squared(velocity));
  }
}

TEST_CASE("a fast shot stops at a thin wall, and misses one that it only passes") {
  World world(kWeightless);
  add(world, {.shape = Box{{1, 1, 0.02f}}, .motion = Motion::Static});
  const BodyOptions shot{.shape = Sphere{0.02f}, .position = {0, 0, -7}, .velocity = {0, 0, 300}};
  BodyOptions wide = shot;
  wide.position.x = 0.55f;
  const BodyId stopped = add(world, shot), passing = add(world, wide);
  run(world, 0.5f);
  CHECK(state(world, stopped).position.z == Approx(-0.03).margin(0.005));
  CHECK(state(world, passing).velocity == shot.velocity);
}

TEST_CASE("a kinematic platform carries a box by friction") {
  World world;
  const BodyId platform =
      add(world, {.shape = Box{{6, 0.2f, 2}}, .motion = Motion::Kinematic, .velocity = {1, 0, 0}});
  const BodyId box = add(world, {.shape = Box{{0.4f, 0.4f, 0.4f}}, .position = {0, 0.3f, 0}});
  run(world, 3);
  CHECK(state(world, platform).position.x == Approx(3).epsilon(1e-4));
  CHECK(state(world, platform).position.y == 0);
  CHECK(state(world, box).position.x == Approx(3 - 1 / (2 * 0.6f * kGravity)).margin(0.01));
}

TEST_CASE("a stack of ten boxes stands") {
  World world({.sleep = false});
  add_ground(world);
  BodyId top;
  for (int i = 0; i < 10; ++i) top = add(world, {.shape = Box{}, .position = {0, 0.5f + i, 0}});
  run(world, 20);
  const Vec3 drift = state(world, top).position - Vec3{0, 9.5f, 0};
  CHECK(std::hypot(drift.x, drift.z) < 0.002f);
  CHECK(std::abs(drift.y) < 0.015f);  // Contacts are springs.
  CHECK(length(state(world, top).velocity) < 1e-3f);
}

TEST_CASE("a slab rests level on more bodies than there are colours") {
  World world({.sleep = false});
  add_ground(world);
  for (int i = 0; i < 144; ++i)
    add(world, {.shape = Box{{0.2f, 0.2f, 0.2f}},
                .position = {0.25f * (float(i % 12) - 5.5f), 0.1f,
                             0.25f * (std::floor(float(i) / 12) - 5.5f)}});
  const BodyId slab = add(world, {.shape = Box{{3, 0.3f, 3}}, .position = {0, 0.4f, 0}});
  run(world, 3);
  CHECK(world.stats().contacts == 288);
  CHECK(length(state(world, slab).position - Vec3{0, 0.35f, 0}) < 0.003f);
  CHECK(length(state(world, slab).velocity) < 1e-3f);
}

TEST_CASE("three chips bear a slab a hundred thousand times their mass") {
  World world({.sleep = false});
  add_ground(world);
  std::vector<BodyId> chips;
  for (const Vec3 place : {Vec3{-0.7f, 0.01f, -0.5f}, {0.7f, 0.01f, -0.5f}, {0, 0.01f, 0.8f}})
    chips.push_back(add(world, {.shape = Box{{0.02f, 0.02f, 0.02f}}, .position = place}));
  const BodyId slab = add(world, {.shape = Box{{2, 0.2f, 2}}, .position = {0, 0.121f, 0}});
  run(world, 5);
  CHECK(state(world, slab).position.y == Approx(0.12).margin(0.001));
  for (const BodyId chip : chips) CHECK(state(world, chip).position.y == Approx(0.01).margin(5e-4));
}

TEST_CASE("lopsided chips do not buzz along the ground") {
  World world;
  add_ground(world);
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    Convex chip;
    for (int corner = 0; corner < 8; ++corner)
      chip.points.push_back(multiply(random.in_cube(), {0.05f, 0.03f, 0.02f}));
    add(world, {.shape = chip, .position = {float(i), 0.1f, 0}});
  }
  run(world, 4);
  // About one in a thousand keeps rocking, as its contact points come and go.
  CHECK(world.stats().awake_bodies <= 2);
}

TEST_CASE("a heap of rocks comes to rest with no overlap to speak of") {
  Random random(2);
  World world;
  add_ground(world);
  std::vector<std::pair<Convex, BodyId>> rocks;
  for (int i = 0; i < 100; ++i) {
    const Convex rock = random_rock(random, 0.2f);
    const Vec3 place =
        Vec3{i % 2 ? 0.2f : -0.2f, 0.3f + 0.11f * float(i), i % 4 < 2 ? 0.2f : -0.2f};
    rocks.emplace_back(rock, add(world, {.shape = rock, .position = place}));
  }
  run(world, 12);
  CHECK(world.stats().awake_bodies == 0);

  std::vector<PlacedPoints> placed;
  int touching = 0;
  for (const auto& [rock, body] : rocks) {
    const PlacedPoints next(rock.points,
                            {state(world, body).position, state(world, body).rotation});
    CHECK(next.extent({0, -1, 0}) < 0.004);
    for (const PlacedPoints& other : placed) {
      if (length(next.points[0] - other.points[0]) > 0.8) continue;
      const double gap = widest_gap(next, other);
      CHECK(gap > -0.004);
      touching += gap < 0.001;
    }
    placed.push_back(next);
  }
  CHECK(touching > 20);
}

TEST_CASE("a near miss is not a hit, at any speed") {
  const Shape shape = GENERATE(Shape{Sphere{}}, Shape{Box{}});
  Random random(5);
  for (int trial = 0; trial < 200; ++trial) {
    World world({.gravity = {}});
    add(world, {.shape = Box{}, .motion = Motion::Static});
    const Vec3 velocity{0, 0, std::exp2(float(random.below(8)))};
    const Vec3 start{0, 1.005f + 0.01f * float(random.below(5)), -1.5f + 0.3f * random.in_cube().x};
    const BodyId shot = add(world, {.shape = shape, .position = start, .velocity = velocity});
    run(world, 3 / velocity.z);
    CAPTURE(trial, start.y, velocity.z);
    REQUIRE(length(state(world, shot).velocity - velocity) < 0.01f * velocity.z);
  }
}

TEST_CASE("a box that lands flat stays where it lands") {
  const Vec3 size = GENERATE(Vec3{1, 1, 1}, Vec3{2, 0.2f, 1}, Vec3{0.2f, 2, 0.2f});
  const float height = GENERATE(0.2f, 3.0f, 10.0f, 30.0f), fps = GENERATE(24.0f, 60.0f, 240.0f);
  CAPTURE(size.y, height, fps);
  World world;
  add_ground(world);
  const BodyId box = add(world, {.shape = Box{size}, .position = {0, size.y / 2 + height, 0}});
  run(world, 4, 1 / fps);
  CHECK(length(state(world, box).position - Vec3{0, size.y / 2, 0}) < 0.005f);
}

TEST_CASE("a cluster that lands flat on many pieces stays where it lands") {
  const Vec3 size = GENERATE(Vec3{1, 1, 1}, Vec3{2, 0.2f, 1});
  const float height = GENERATE(0.2f, 3.0f, 10.0f, 30.0f), fps = GENERATE(24.0f, 60.0f, 240.0f);
  CAPTURE(size.y, height, fps);
  World world;
  add_ground(world);
  const Collection collection = boxes(even_cuts(size, {6, 1, 5}));
  const DestructibleId cluster = must(world.add_destructible(
      collection, {.material = {.tension = 1e12f, .shear = 1e12f, .compression = 1e12f},
                   .position = {0, size.y / 2 + height, 0}}));
  run(world, 4, 1 / fps);
  const Vec3 corner = collection.pieces()[0].center + Vec3{0, size.y / 2, 0};
  CHECK(length(pieces_of(world, cluster)[0].center - corner) < 0.02f);
}

TEST_CASE("boxes that meet squarely gain no spin") {
  const float speed = GENERATE(2.0f, 10.0f, 40.0f), twist = GENERATE(0.0f, 0.5f);
  CAPTURE(speed, twist);
  World world(kWeightless);
  const BodyId still = add(world, {.shape = Box{}});
  const BodyId thrown = add(world, {.shape = Box{},
                                    .position = {0, 0, -2},
                                    .rotation = about({0, 0, 1}, twist),
                                    .velocity = {0, 0, speed}});
  run(world, 1);
  for (const BodyId body : {still, thrown}) {
    CHECK(length(state(world, body).angular_velocity) < 1e-3f * speed);
    CHECK(length(state(world, body).velocity - Vec3{0, 0, speed / 2}) < 0.01f * speed);
  }
}

}  // namespace
}  // namespace rubble::test::motion_test
