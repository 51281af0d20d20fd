// Each kind of joint, against mechanics worked out by hand.
#include <numbers>

#include "rigs.hpp"

namespace rubble::test::joint_test {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
const WorldOptions kWeightless{.gravity = {}};

/// From the arithmetic-geometric mean: how much longer a wide swing takes than a narrow one.
double lengthening(double angle) {
  double a = 1, b = std::cos(angle / 2);
  for (int i = 0; i < 8; ++i) std::tie(a, b) = std::pair((a + b) / 2, std::sqrt(a * b));
  return 1 / a;
}

TEST_CASE("a pendulum has the period that theory gives, and keeps its amplitude") {
  const int kind = GENERATE(0, 1, 2, 3);
  const float reach = GENERATE(0.2f, 5.0f), angle = GENERATE(0.02f, 1.5f);
  const float fps = GENERATE(30.0f, 60.0f, 120.0f);
  CAPTURE(kind, reach, angle, fps);
  World world;
  const Quat tilt = about({0, 0, 1}, angle);
  const Vec3 center = tilt * Vec3{0, -reach, 0};
  const Vec3 size = Vec3{0.05f, kind == 3 ? 2 : 0.05f, 0.05f} * reach;
  const BodyId bob = add(world, {.shape = Box{size}, .position = center, .rotation = tilt});
  const JointType hinge = HingeJoint{{0, 0, 1}};
  const JointType types[] = {DistanceJoint{center, Limit{reach, reach}}, BallJoint{}, hinge, hinge};
  join(world, {.type = types[kind], .b = bob});

  const double inertia = reach * reach + (kind == 0 ? 0 : gyration_of(size).z);
  const double period = 2 * kPi * std::sqrt(inertia / (kGravity * reach)) * lengthening(angle);
  std::vector<double> crossings;
  float last = center.x, widest = 0;
  while (world.time() < 10.1 * period) {
    must(world.step(1 / fps));
    const Vec3 at = state(world, bob).position;
    if (last > 0 && at.x <= 0) crossings.push_back(world.time() - at.x / (at.x - last) / fps);
    if (world.time() > 9 * period) widest = std::max(widest, std::atan2(at.x, -at.y));
    last = at.x;
  }
  REQUIRE(crossings.size() == 10);
  CHECK((crossings[9] - crossings[0]) / 9 == Approx(period).epsilon(0.002));
  CHECK(widest == Approx(angle).epsilon(0.01));
}

TEST_CASE("joints report the weight that they bear, and its moment") {
  World world;
  const BodyId beam = add(world, {.shape = Box{{2, 0.1f, 0.1f}}, .position = {1, 0, 0}});
  const float weight = state(world, beam).mass * kGravity;
  const JointType type =
      GENERATE(JointType{FixedJoint{}}, JointType{HingeJoint{{0, 1, 0}}},
               JointType{SliderJoint{{0, 0, 1}}}, JointType{HingeJoint{{0, 0, 1}, {0, 1}}});
  const JointId joint = join(world, {.type = type, .b = beam});
  run(world, 2);
  CHECK(length(state(world, joint).force - Vec3{0, weight, 0}) < 1e-3f * weight);
  CHECK(length(state(world, joint).torque - Vec3{0, 0, weight}) < 1e-3f * weight);
  CHECK(length(state(world, beam).position - Vec3{1, 0, 0}) < 1e-4f);
  CHECK(state(world, beam).sleeping);
}

TEST_CASE("two hinges share a door, which swings freely") {
  const Vec3 origin = GENERATE(Vec3{}, Vec3{1000, 0, 1000});
  World world;
  const BodyId door = add(world, {.shape = Box{{1, 2, 0.05f}},
                                  .position = origin + Vec3{0.5f, 0, 0},
                                  .velocity = {0, 0, -0.5f},
                                  .angular_velocity = {0, 1, 0}});
  const auto hang = [&](float y) {
    return join(world, {.type = HingeJoint{}, .b = door, .anchor = origin + Vec3{0, y, 0}});
  };
  const JointId upper = hang(0.8f), lower = hang(-0.8f);
  run(world, 10);
  const float weight = state(world, door).mass * kGravity;
  CHECK(state(world, upper).force.y == Approx(weight / 2).epsilon(0.02));
  CHECK(state(world, lower).force.y == Approx(weight / 2).epsilon(0.02));
  CHECK(state(world, upper).position == Approx(10).epsilon(0.005));
}

TEST_CASE("a joint breaks at its breaking force or torque") {
  const float share = GENERATE(0.99f, 1.01f), fps = GENERATE(30.0f, 120.0f);
  const bool by_torque = GENERATE(false, true);
  World world;
  const BodyId beam = add(world, {.shape = Box{}, .position = {2, 0, 0}});
  const float weight = state(world, beam).mass * kGravity;
  JointOptions options{.b = beam};
  (by_torque ? options.break_torque : options.break_force) = share * weight * (by_torque ? 2 : 1);
  const JointId joint = join(world, options);
  size_t breaks = 0;
  for (int step = 0; step < fps; ++step) {
    must(world.step(1 / fps));
    for (const JointBreakEvent& event : world.events().joint_breaks) breaks += event.joint == joint;
  }
  CHECK(breaks == (share < 1 ? 1 : 0));
  CHECK(world.joint(joint).ok() == (share > 1));
  CHECK((state(world, beam).position.y < -4) == (share < 1));
}

TEST_CASE("a weak joint does not stop what breaks it") {
  World world(kWeightless);
  const BodyId box = add(world, {.shape = Box{}, .velocity = {10, 0, 0}});
  join(world, {.b = box, .break_force = 100});
  run(world, 0.1f);
  CHECK(state(world, box).velocity.x == Approx(10).epsilon(1e-3));
}

TEST_CASE("a motor speeds a wheel up by its torque, counts its turns, and brakes it") {
  const float speed = GENERATE(-20.0f, 300.0f);
  World world;
  const Vec3 size{1, 0.7f, 0.2f};
  const BodyId wheel = add(world, {.shape = Box{size}});
  const float torque = state(world, wheel).mass * gyration_of(size).z * std::abs(speed);
  const JointId axle =
      join(world, {.type = HingeJoint{{0, 0, 2}}, .b = wheel, .motor = {speed, torque}});
  run(world, 0.5f);
  CHECK(state(world, axle).speed == Approx(speed / 2).epsilon(1e-3));
  run(world, 2.5f);
  CHECK(state(world, axle).speed == Approx(speed).epsilon(1e-3));
  CHECK(state(world, axle).position == Approx(2.5f * speed).epsilon(2e-3));
  must(world.set_motor(axle, {0, torque}));
  run(world, 2);
  CHECK(state(world, axle).position == Approx(3 * speed).epsilon(2e-3));
  CHECK(state(world, wheel).sleeping);
}

TEST_CASE("a motor lifts what it is strong enough to, as far as the limit") {
  const float strength = GENERATE(0.9f, 1.1f, kUnlimited);
  const bool winch = GENERATE(false, true);
  World world;
  const BodyId load = add(world, {.shape = Box{}});
  const float force = strength * state(world, load).mass * kGravity;
  const JointId joint =
      winch
          ? join(world, {.type = DistanceJoint{{}, Limit{2, 5}},
                         .b = load,
                         .anchor = {0, 3, 0},
                         .motor = {-1, force}})
          : join(world, {.type = SliderJoint{{0, 1, 0}, {-2, 1}}, .b = load, .motor = {1, force}});
  run(world, 0.5f);
  CHECK(state(world, load).velocity.y ==
        Approx(std::min((strength - 1) * kGravity / 2, 1.0f)).epsilon(1e-3));
  run(world, 3);
  const float height = strength > 1 ? 1 : -2;
  CHECK(state(world, load).position.y == Approx(height).margin(1e-4));
  CHECK(state(world, joint).position == Approx(winch ? 3 - height : height).margin(1e-4));
  CHECK_FALSE(state(world, load).sleeping);
}

TEST_CASE("a hinge stops at a limit that is several turns away") {
  World world(kWeightless);
  const BodyId wheel = add(world, {.shape = Box{}, .angular_velocity = {0, 25, 0}});
  const JointId joint = join(world, {.type = HingeJoint{{0, 1, 0}, {-1, 20}}, .b = wheel});
  run(world, 2);
  CHECK(state(world, joint).position == Approx(20).margin(1e-3));
  CHECK(state(world, joint).speed == Approx(0).margin(1e-3));
}

TEST_CASE("a ball joint keeps within its cone and its twist") {
  const float swing = GENERATE(0.0f, 0.05f, 0.6f, 2.0f);
  Random random(3);
  for (int trial = 0; trial < 10; ++trial) {
    World world(kWeightless);
    const Vec3 spin = normalized(Vec3{0, 0, 0.3f} + random.direction()) * 10, center{0, 0.5f, 0};
    const BodyId arm = add(world, {.shape = Box{{0.3f, 1, 0.2f}},
                                   .position = center,
                                   .velocity = cross(spin, center),
                                   .angular_velocity = spin});
    const JointId joint =
        join(world, {.type = BallJoint{{0, 1, 0}, swing, {-0.3f, 0.5f}}, .b = arm});
    float widest = 0, twist = 0;
    for (int step = 0; step < 120; ++step) {
      run(world, kFrame);
      const Quat q = state(world, arm).rotation;
      widest = std::max(widest, 2 * std::asin(std::hypot(q.x, q.z)));
      twist = std::max(twist, std::abs(2 * std::atan(q.y / q.w) - 0.1f));
      REQUIRE(state(world, joint).position == Approx(2 * std::atan(q.y / q.w)).margin(1e-3));
    }
    CAPTURE(swing, trial);
    CHECK(widest < swing + 0.01f);
    CHECK(twist < 0.41f);
    if (swing < 1) CHECK(widest > swing - 0.01f);
  }
}

TEST_CASE("a rope does nothing until it is taut") {
  World world;
  const BodyId ball = add(world, {.shape = Sphere{}, .velocity = {0, 5, 0}});
  const JointId rope =
      join(world, {.type = DistanceJoint{{}, Limit{0, 3}}, .b = ball, .anchor = {0, 1, 0}});
  run(world, 1);
  CHECK(state(world, ball).velocity.y == Approx(5 - kGravity).epsilon(1e-3));
  CHECK(state(world, rope).force == Vec3{});
  run(world, 2);
  CHECK(state(world, ball).position.y == Approx(-2).margin(1e-4));
}

TEST_CASE("joined bodies in flight keep their momenta and their energy") {
  Random random(4);
  const Vec3 size{1, 0.3f, 0.5f};
  for (int trial = 0; trial < 20; ++trial) {
    World world(kWeightless);
    std::vector<BodyId> bodies;
    for (const float x : {-0.6f, 0.6f})
      bodies.push_back(add(world, {.shape = Box{size},
                                   .position = {x, 0, 0},
                                   .rotation = random.rotation(),
                                   .velocity = random.direction() * 3,
                                   .angular_velocity = random.direction() * 10}));
    const Vec3 axis = random.direction();
    const JointType types[] = {FixedJoint{}, BallJoint{}, HingeJoint{axis}, SliderJoint{axis},
                               DistanceJoint{axis, Limit{1, 1}}};
    join(world, {.type = types[trial % 5], .a = bodies[0], .b = bodies[1]});
    const auto totals = [&] {
      std::tuple<Vec3, Vec3, double> sum;
      for (const BodyId id : bodies) {
        const BodyState body = state(world, id);
        std::get<0>(sum) += body.velocity * body.mass;
        std::get<1>(sum) += angular_momentum(body, gyration_of(size)) +
                            cross(body.position, body.velocity) * body.mass;
        std::get<2>(sum) += kinetic_energy(body, gyration_of(size));
      }
      return sum;
    };
    const auto [linear, angular, unjoined] = totals();
    run(world, kFrame);
    const double energy = std::get<2>(totals());
    run(world, 10);
    CAPTURE(trial);
    CHECK(energy < unjoined);
    CHECK(length(std::get<0>(totals()) - linear) < 1e-3f * length(linear));
    CHECK(length(std::get<1>(totals()) - angular) < 0.01f * length(angular));
    CHECK(std::get<2>(totals()) == Approx(energy).epsilon(0.01));
  }
}

}  // namespace
}  // namespace rubble::test::joint_test
