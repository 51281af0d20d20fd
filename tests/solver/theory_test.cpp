// Slopes, bounces, stacks, tumbling, damping and rolling, over many sizes and frame rates.
#include "rigs.hpp"

namespace rubble::test::theory_test {
namespace {

/// Among contacts, a body that stops falls short by what it would travel in half a substep; s.
constexpr float kLag = 0.5f / 240;
const WorldOptions kWeightless{.gravity = {}};

TEST_CASE("a bouncy block on a slope holds, slides or stops as friction says") {
  const float fps = GENERATE(30.0f, 60.0f, 120.0f), friction = GENERATE(0.1f, 0.5f, 0.9f);
  const Vec3 size = GENERATE(Vec3{0.05f, 0.02f, 0.05f}, Vec3{1, 1, 1}, Vec3{4, 1, 2});
  const auto [steepness, speed] =
      GENERATE(std::pair(0.98f, 0.0f), std::pair(1.05f, 0.0f), std::pair(1.6f, 0.0f),
               std::pair(0.0f, 2.0f), std::pair(0.7f, 2.0f));
  CAPTURE(fps, friction, size.x, steepness, speed);
  const float angle = std::atan(friction * steepness);
  const Quat tilt = about({0, 1, 0}, 0.4f) * about({0, 0, 1}, angle);
  const Material material{.friction = friction, .restitution = 1};
  World world;
  add(world, {.shape = Plane{}, .motion = Motion::Static, .material = material, .rotation = tilt});
  const Vec3 start = tilt * Vec3{0, size.y / 2, 0}, downhill = tilt * Vec3{-1, 0, 0};
  const BodyId box = add(world, {.shape = Box{size},
                                 .material = material,
                                 .position = start,
                                 .rotation = tilt,
                                 .velocity = downhill * speed});
  const float pull = kGravity * (std::sin(angle) - friction * std::cos(angle));
  const float time = pull > 0 ? 3 : 8;
  run(world, 1, 1 / fps);
  // A tall block that is set down on a slope rocks, and so slips, while its contact takes the load.
  const float slip = length(state(world, box).position - start);
  const float head_start = pull > 0 ? length(state(world, box).velocity) - pull : 0;
  CHECK(std::abs(head_start) < 0.02f);
  run(world, time - 1, 1 / fps);
  const float travel = length(state(world, box).position - start);
  if (pull > 0) {
    CHECK(travel == Approx((pull * time / 2 + head_start) * time).epsilon(0.01));
  } else if (speed > 0) {
    CHECK(travel == Approx(speed * speed / (-2 * pull) - speed * kLag).epsilon(0.01));
  } else {
    CHECK(slip < 2e-3f);
    CHECK(travel - slip < 1e-4f);
  }
}

TEST_CASE("things bounce to their restitution squared of the height, at any frame rate") {
  const float fps = GENERATE(30.0f, 60.0f, 120.0f), restitution = GENERATE(0.3f, 0.6f, 1.0f);
  const float radius = GENERATE(0.02f, 0.5f), height = GENERATE(0.2f, 0.53f, 1.0f, 2.3f, 10.0f);
  const bool round = GENERATE(true, false);
  CAPTURE(fps, restitution, radius, height, round);
  World world;
  add_ground(world);
  const BodyId body =
      add(world, {.shape = round ? Shape{Sphere{radius}} : Shape{Box{Vec3{2, 2, 2} * radius}},
                  .material = {.restitution = restitution},
                  .position = {0, height + radius, 0}});
  while (state(world, body).velocity.y <= 0 && world.time() < 2) must(world.step(1 / fps));
  const BodyState now = state(world, body);
  const float top = now.position.y - radius + now.velocity.y * now.velocity.y / (2 * kGravity);
  CHECK(top == Approx(restitution * restitution * height).epsilon(0.02));
}

TEST_CASE("a stack of twenty boxes stands for a minute") {
  const float fps = GENERATE(30.0f, 60.0f, 120.0f), size = GENERATE(0.1f, 0.3f, 1.0f);
  const float untidiness = GENERATE(0.0f, 0.03f);
  CAPTURE(fps, size, untidiness);
  Random random(1);
  World world({.sleep = false});
  add_ground(world);
  BodyId top;
  Vec3 place;
  for (int i = 0; i < 20; ++i) {
    place =
        (Vec3{0, 0.5f + float(i), 0} + multiply(random.in_cube(), {untidiness, 0, untidiness})) *
        size;
    top = add(world, {.shape = Box{{size, size, size}}, .position = place});
  }
  run(world, 60, 1 / fps);
  CHECK(length(state(world, top).position - place) < 0.01f * 20 * size);
  CHECK(length(state(world, top).velocity) < 0.02f * size);
}

TEST_CASE("a box stands for a minute on one a hundred times lighter") {
  const float fps = GENERATE(30.0f, 60.0f, 120.0f), lower = GENERATE(0.1f, 1.0f);
  const float ratio = GENERATE(0.3f, 1.0f, 2.0f, 4.64f), upper = lower * ratio;
  CAPTURE(fps, lower, ratio);
  World world({.sleep = false});
  add_ground(world);
  add(world, {.shape = Box{{lower, lower, lower}},
              .material = {.density = 100},
              .position = {0, lower / 2, 0}});
  const Vec3 place{0.05f * lower, lower + upper / 2, 0.02f * lower};
  const BodyId top = add(world, {.shape = Box{{upper, upper, upper}},
                                 .material = {.density = 10000 / (ratio * ratio * ratio)},
                                 .position = place});
  run(world, 60, 1 / fps);
  CHECK(length(state(world, top).position - place) < 0.02f * lower);
  CHECK(length(state(world, top).velocity) < 0.01f * lower);
}

TEST_CASE("a tumbling body keeps its angular momentum and its energy") {
  const Vec3 size = GENERATE(Vec3{1, 0.6f, 0.2f}, Vec3{2, 0.05f, 0.1f}, Vec3{0.03f, 0.02f, 0.001f});
  const float speed = GENERATE(1.0f, 8.0f, 30.0f, 600.0f);
  const bool jointed = GENERATE(false, true);
  Random random(2);
  for (int trial = 0; trial < 3; ++trial) {
    CAPTURE(size.x, speed, jointed, trial);
    World world(kWeightless);
    const BodyId box = add(world, {.shape = Box{size},
                                   .rotation = random.rotation(),
                                   .angular_velocity = random.direction() * speed});
    if (jointed) join(world, {.type = BallJoint{}, .b = box});
    const BodyState before = state(world, box);
    run(world, jointed ? 10 : 60);
    const Vec3 gyration = gyration_of(size), momentum = angular_momentum(before, gyration);
    CHECK(length(angular_momentum(state(world, box), gyration) - momentum) <
          0.005f * length(momentum));
    CHECK(kinetic_energy(state(world, box), gyration) ==
          Approx(kinetic_energy(before, gyration)).epsilon(0.005));
  }
}

TEST_CASE("a body tumbles the same when it has contacts that do not push") {
  World world(kWeightless);
  const Vec3 size{1, 0.6f, 0.2f};
  add(world, {.shape = Plane{}, .motion = Motion::Static, .position = {0, -0.595f, 0}});
  const BodyId box = add(world, {.shape = Box{size}, .angular_velocity = {3, 10, 2}});
  const BodyState before = state(world, box);
  uint32_t contacts = 0;
  for (int step = 0; step < 1200; ++step) {
    run(world, kFrame);
    contacts += world.stats().contacts;
  }
  CHECK(contacts > 20);
  const Vec3 momentum = angular_momentum(before, gyration_of(size));
  CHECK(length(angular_momentum(state(world, box), gyration_of(size)) - momentum) <
        0.005f * length(momentum));
}

TEST_CASE("a spin about the middle axis flips when Euler's equations say") {
  const Vec3 size{1, 0.6f, 0.2f}, start{0.05f, 10, 0};
  const Vec3d inertia(gyration_of(size));
  double expected = 0;
  for (Vec3d spin(start); spin.y > 0; expected += 1e-5) {
    const Vec3d torque = cross(multiply(inertia, spin), spin);
    spin += Vec3d{torque.x / inertia.x, torque.y / inertia.y, torque.z / inertia.z} * 1e-5;
  }
  World world(kWeightless);
  const BodyId box = add(world, {.shape = Box{size}, .angular_velocity = start});
  const auto own_spin = [&] {
    return inverse(state(world, box).rotation) * state(world, box).angular_velocity;
  };
  while (own_spin().y > 0 && world.time() < 5) run(world, kFrame);
  CHECK(world.time() == Approx(expected + kFrame / 2).margin(0.6 * kFrame));
}

TEST_CASE("damping makes speeds fall exponentially, in flight and on the ground") {
  const float rate = GENERATE(0.01f, 2.0f, 10.0f), height = GENERATE(0.5f, 100.0f);
  CAPTURE(rate, height);
  World world({.sleep = false});
  add_ground(world, {.friction = 0});
  const BodyId ball = add(world, {.shape = Sphere{0.5f},
                                  .position = {0, height, 0},
                                  .velocity = {3, 0, 0},
                                  .angular_velocity = {0, 0, 5},
                                  .damping = {rate, rate / 2}});
  run(world, 0.5f);
  const BodyState now = state(world, ball);
  const float kept = std::exp(-rate / 2);
  CHECK(now.velocity.x == Approx(3 * kept).epsilon(1e-3));
  CHECK(now.position.x ==
        Approx(3 * (1 - kept) / rate).epsilon(1e-3).margin(height > 1 ? 0 : 3 * kLag));
  CHECK(now.angular_velocity.z == Approx(5 * std::sqrt(kept)).epsilon(1e-3));
  CHECK(now.velocity.y == Approx(height > 1 ? kGravity * (kept - 1) / rate : 0).margin(1e-3));
}

TEST_CASE("rolling resistance stops a ball where theory says, and holds it on a gentle slope") {
  const float fps = GENERATE(30.0f, 120.0f), radius = GENERATE(0.03f, 0.5f);
  const float resistance = GENERATE(0.02f, 0.2f);
  const auto [steepness, speed] =
      GENERATE(std::pair(0.0f, 2.0f), std::pair(0.95f, 0.0f), std::pair(1.5f, 0.0f));
  CAPTURE(fps, radius, resistance, steepness);
  const float angle = std::atan(resistance * steepness);
  const Quat tilt = about({0, 1, 0}, 0.4f) * about({0, 0, 1}, angle);
  World world;
  add(world, {.shape = Plane{}, .motion = Motion::Static, .rotation = tilt});
  const Vec3 start = tilt * Vec3{0, radius, 0};
  const BodyId ball = add(world, {.shape = Sphere{radius},
                                  .material = {.rolling_resistance = resistance},
                                  .position = start,
                                  .velocity = tilt * Vec3{-speed, 0, 0},
                                  .angular_velocity = tilt * Vec3{0, 0, speed / radius}});
  const float pull = kGravity * (std::sin(angle) - resistance * std::cos(angle)) / 1.4f;
  const float time = pull > 0 ? 3 : 16;
  run(world, time, 1 / fps);
  const float expected = pull > 0 ? pull * time * time / 2 : speed * speed / (-2 * pull);
  CHECK(length(state(world, ball).position - start) == Approx(expected).epsilon(0.02).margin(1e-3));
  CHECK(state(world, ball).sleeping == (pull < 0));
}

}  // namespace
}  // namespace rubble::test::theory_test
