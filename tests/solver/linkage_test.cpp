// Many joints together, among contacts, and as the world changes round them.
#include <rubble/executor.hpp>

#include "blocks.hpp"
#include "rigs.hpp"

namespace rubble::test::linkage_test {
namespace {

using Links = WreckingBall::Links;

TEST_CASE("five tonnes swing on five-kilogram links without stretching or losing energy") {
  const Links links = GENERATE(Links::Ball, Links::Hinge, Links::Rod, Links::Rope);
  const float far = GENERATE(0.0f, 1000.0f);
  CAPTURE(links, far);
  World world;
  const WreckingBall rig(
      world,
      {.links = links, .count = 30, .link_mass = 5, .ball_mass = 5000, .top = {far, 10, far}});
  const double energy = rig.energy();
  for (int second = 0; second < 12; ++second) {
    run(world, 0.5f);
    REQUIRE(std::abs(rig.stretch()) < 1e-3f);
    REQUIRE(rig.energy() == Approx(energy).epsilon(0.01));
  }
}

TEST_CASE(
    "a chain that snaps taut, strikes a wall or wraps round a beam holds, and gains nothing") {
  const Links links = GENERATE(Links::Ball, Links::Rope);
  const int scene = GENERATE(0, 1, 2);
  CAPTURE(links, scene);
  World world;
  const WreckingBall rig(world, {.links = links, .angle = scene == 0 ? 2.4f : 1.2f});
  if (scene > 0)
    add(world, {.shape = Box{{1, 1, 4}},
                .motion = Motion::Static,
                .position = {-1, scene == 1 ? 1.5f : 6, 0}});
  const double energy = rig.energy();
  for (int step = 0; step < 300; ++step) {
    run(world, kFrame);
    REQUIRE(rig.stretch() < 0.002f);
    REQUIRE(rig.energy() < 1.01 * energy);
  }
  CHECK(rig.energy() < 0.9 * energy);
}

TEST_CASE("a hanging chain bears its weight, sleeps, and wakes as one") {
  World world;
  const WreckingBall rig(world, {.angle = 0});
  run(world, 1);
  REQUIRE(world.stats().awake_bodies == 0);
  CHECK(state(world, rig.joints[0]).force.y == Approx(3200 * kGravity).epsilon(1e-3));

  const int change = GENERATE(0, 1, 2, 3, 4);
  CAPTURE(change);
  if (change == 0) must(world.remove(rig.joints[0]));
  if (change == 1) must(world.remove(rig.bodies[0]));
  if (change == 2) must(world.set_motor(rig.joints[0], {1, 100}));
  if (change == 3) join(world, {.b = rig.bodies[0]});
  if (change == 4)
    add(world, {.shape = Sphere{},
                .position = {-1.05f, 1.5f, 0},
                .velocity = {10, 0, 0},
                .filter = {.collides_with = 2}});
  run(world, 0.2f);
  for (const BodyId body : std::span(rig.bodies).subspan(1))
    CHECK_FALSE(state(world, body).sleeping);
  if (change < 2) CHECK(rig.ball().velocity.y == Approx(-0.2f * kGravity).epsilon(1e-3));
  CHECK(world.joint(rig.joints[1]).ok() == (change != 1));
}

TEST_CASE("a chain that falls on the ground goes to sleep") {
  World world;
  add_ground(world);
  const WreckingBall rig(world, {.ball_mass = 50, .top = {0, 6, 0}});
  must(world.remove(rig.joints[0]));
  must(world.remove(rig.bodies.back()));
  run(world, 10);
  CHECK(world.stats().awake_bodies == 0);
}

TEST_CASE("a loop of hinges keeps its shape") {
  // A parallelogram, whose bar swings as a simple pendulum. Three of its rows are redundant.
  World world;
  const Quat tilt = about({0, 0, 1}, 1);
  const Vec3 drop = tilt * Vec3{0, -2, 0};
  const BodyId bar = add(world, {.shape = Box{{2, 0.5f, 0.5f}}, .position = drop});
  const JointType hinge = HingeJoint{{0, 0, 1}};
  JointId top;
  for (const Vec3 pivot : {Vec3{-1, 0, 0}, Vec3{1, 0, 0}}) {
    const BodyId rod = add(
        world, {.shape = Box{{0.02f, 2, 0.02f}}, .position = pivot + drop / 2, .rotation = tilt});
    top = join(world, {.type = hinge, .b = rod, .anchor = pivot});
    join(world, {.type = hinge, .a = rod, .b = bar, .anchor = pivot + drop});
  }
  for (int step = 0; step < 600; ++step) {
    run(world, kFrame);
    const BodyState now = state(world, bar);
    REQUIRE(length(now.position) == Approx(2).margin(1e-3));
    REQUIRE(std::abs(now.rotation.z) < 1e-3f);
    REQUIRE(length_squared(now.velocity) / (2 * kGravity) + now.position.y ==
            Approx(drop.y).margin(0.015));
    REQUIRE(length(state(world, top).force) < 1.1f * now.mass * kGravity);
  }
}

TEST_CASE("a hanging tray bears more boxes than there are colours") {
  World world;
  const BodyId tray = add(world, {.shape = Box{{3, 0.1f, 3}}});
  const JointId joint = join(world, {.b = tray});
  float mass = state(world, tray).mass;
  for (int i = 0; i < 100; ++i) {
    const Vec3 place{0.28f * (float(i % 10) - 4.5f), 0.15f,
                     0.28f * (std::floor(float(i) / 10) - 4.5f)};
    mass += state(world, add(world, {.shape = Box{{0.2f, 0.2f, 0.2f}}, .position = place})).mass;
  }
  run(world, 2);
  CHECK(state(world, joint).force.y == Approx(mass * kGravity).epsilon(0.005));
  CHECK(length(state(world, tray).position) < 1e-4f);
  CHECK(world.stats().awake_bodies == 0);
}

TEST_CASE("a cart with motors drives as fast as its light wheels turn") {
  World world;
  add_ground(world);
  const BodyId cart = add(world, {.shape = Box{{2, 0.4f, 1}}, .position = {0, 0.5f, 0}});
  for (int i = 0; i < 4; ++i) {
    const Vec3 hub{i & 1 ? 0.8f : -0.8f, 0.3f, i & 2 ? 0.6f : -0.6f};
    const BodyId wheel =
        add(world, {.shape = Sphere{0.3f}, .material = {.density = 150}, .position = hub});
    join(
        world,
        {.type = HingeJoint{{0, 0, 1}}, .a = cart, .b = wheel, .anchor = hub, .motor = {-10, 300}});
  }
  run(world, 4);
  CHECK(state(world, cart).velocity.x == Approx(3).epsilon(0.01));
  CHECK(state(world, cart).position.y == Approx(0.5).margin(0.005));
}

TEST_CASE("a kinematic body carries what is joined to it") {
  World world;
  const BodyId crane = add(world, {.shape = Box{},
                                   .motion = Motion::Kinematic,
                                   .velocity = {0.001f, 0, 0},
                                   .angular_velocity = {0, GENERATE(0.0f, 40.0f), 0}});
  const BodyId load = add(world, {.shape = Box{}, .position = {2, 0, 0}});
  join(world, {.a = crane, .b = load});
  run(world, 3);
  const BodyState carrier = state(world, crane);
  CHECK(length(carrier.position + carrier.rotation * Vec3{2, 0, 0} - state(world, load).position) <
        1e-3f);
}

TEST_CASE("a sleeping load follows its hook when that is moved, or the origin is") {
  World world;
  const BodyId hook = add(world, {.shape = Box{}, .motion = Motion::Kinematic});
  const BodyId load = add(world, {.shape = Box{}, .position = {0, -3, 0}});
  const BodyId other = add(world, {.shape = Box{}, .position = {5, 0, 0}});
  join(world, {.a = hook, .b = load});
  const JointId weld = join(world, {.b = other});
  run(world, 1);
  REQUIRE(state(world, load).sleeping);
  if (GENERATE(false, true))
    must(world.set_pose(hook, {{0, 1, 0}}));
  else
    must(world.set_velocity(hook, {0, 1, 0}));
  must(world.shift_origin({7, 0, 0}));
  must(world.set_motor(weld, {}));
  run(world, 1);
  CHECK(length(state(world, load).position - Vec3{-7, -2, 0}) < 1e-3f);
  CHECK(length(state(world, other).position - Vec3{-2, 0, 0}) < 1e-3f);
}

TEST_CASE("a joint follows its piece through a split") {
  World world;
  const Collection collection = boxes(even_cuts({2, 0.2f, 0.2f}, {10, 1, 1}));
  const DestructibleId beam = must(world.add_destructible(collection, {}));
  const Vec3 anchor = collection.pieces()[GENERATE(0, 9)].center;
  const uint32_t piece = anchor.x < 0 ? 0 : 9;
  const JointId joint = join(world, {.b = {beam, piece}, .anchor = anchor});
  run(world, 1);
  add(world, {.shape = Sphere{0.1f}, .position = {0, 2, 0}, .velocity = {0, -100, 0}});
  run(world, 2);
  REQUIRE(count_clusters(world, beam) > 1);
  const std::vector<PieceState> pieces = pieces_of(world, beam);
  float mass = 0;
  for (const PieceState& other : pieces)
    if (other.cluster == pieces[piece].cluster) mass += other.mass;
  CHECK(length(pieces[piece].center - anchor) < 1e-3f);
  CHECK(pieces[9 - piece].center.y < -5);
  CHECK(state(world, joint).force.y == Approx(mass * kGravity).epsilon(0.005));
  must(world.remove(beam));
  CHECK_FALSE(world.joint(joint));
}

TEST_CASE("a joint excuses from colliding only the two things that it names") {
  const bool collide = GENERATE(false, true);
  const uint32_t named = GENERATE(0u, 1u);
  World world;
  add_ground(world);
  const Collection collection = boxes(even_cuts({4, 1, 2}, {2, 1, 1}));
  const DestructibleId slab = must(world.add_destructible(collection, {.position = {0, 0.5f, 0}}));
  const BodyId box = add(world, {.shape = Box{{0.4f, 0.4f, 0.4f}}, .position = {-1, 1.2f, 0}});
  join(world, {.type = SliderJoint{}, .a = {slab, named}, .b = box, .collide = collide});
  run(world, 2);
  CHECK(state(world, box).position.y == Approx(named == 0 && !collide ? 0.2 : 1.2).margin(0.005));
}

TEST_CASE("bad joints get errors and change nothing") {
  World world;
  add_ground(world);
  const BodyId box = add(world, {.shape = Box{}, .position = {0, 0.5f, 0}});
  const BodyId gone = add(world, {.shape = Box{}, .position = {5, 0.5f, 0}});
  const JointId weld = join(world, {.b = box}), lost = join(world, {.b = gone});
  must(world.remove(gone));
  run(world, 1);
  const uint64_t hash = world.state_hash();
  const Vec3 up{0, 1, 0};
  const JointOptions bad[] = {{},
                              {.a = box, .b = box},
                              {.a = box, .b = gone},
                              {.b = {DestructibleId{0, 1}, 0}},
                              {.b = box, .anchor = {NAN, 0, 0}},
                              {.b = box, .motor = {1, 1}},
                              {.b = box, .break_force = NAN},
                              {.b = box, .break_torque = -1},
                              {.type = HingeJoint{{}}, .b = box},
                              {.type = HingeJoint{up, {1, -1}}, .b = box},
                              {.type = HingeJoint{}, .b = box, .motor = {NAN, 1}},
                              {.type = HingeJoint{}, .b = box, .motor = {1, -1}},
                              {.type = SliderJoint{up, {NAN, 1}}, .b = box},
                              {.type = SliderJoint{up, {kUnlimited, kUnlimited}}, .b = box},
                              {.type = BallJoint{up, -1}, .b = box},
                              {.type = DistanceJoint{up, Limit{-2, -1}}, .b = box}};
  for (const JointOptions& options : bad) CHECK_FALSE(world.add_joint(options));
  CHECK_FALSE(world.set_motor(weld, {1, 1}));
  CHECK_FALSE(world.set_motor(lost, {}));
  CHECK_FALSE(world.remove(lost));
  CHECK_FALSE(world.joint(lost));
  run(world, kFrame);
  CHECK(world.stats().awake_bodies == 0);
  CHECK(world.state_hash() == hash);
}

TEST_CASE("joints, damping and rolling give the same bits on any threads and instruction set") {
  const auto hash = [](const WorldOptions& options) {
    World world(options);
    add_ground(world);
    for (int i = 0; i < 8; ++i) {
      const float z = 2 * float(i);
      const WreckingBall rig(world,
                             {.links = Links(i % 4), .count = 5, .length = 2, .top = {0, 3.1f, z}});
      for (const float y : {0.3f, 0.9f})
        add(world, {.shape = Sphere{0.3f},
                    .material = {.rolling_resistance = 0.05f},
                    .position = {0, y, z + 0.1f},
                    .damping = {0.1f, 0.2f}});
    }
    run(world, 2);
    return world.state_hash();
  };
  const uint64_t expected = hash({});
  CHECK(hash({.executor = make_executor(3)}) == expected);
  for (const Simd simd : every_simd()) CHECK(hash({.simd = simd}) == expected);
}

}  // namespace
}  // namespace rubble::test::linkage_test
