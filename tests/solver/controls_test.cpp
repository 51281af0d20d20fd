// Kinematic targets, other changes between steps, and worlds far from the origin.
#include "blocks.hpp"
#include "stage.hpp"

namespace rubble::test::controls_test {
namespace {

/// Steps with the target that `pose_at` gives for each step's end, counted from now.
template <class Pose>
void drive(World& world, BodyId body, float seconds, const Pose& pose_at) {
  for (long step = 1; step <= std::lround(seconds / kFrame); ++step) {
    must(world.set_target(body, pose_at(float(step) * kFrame)));
    must(world.step(kFrame));
  }
}

TEST_CASE("A kinematic body reaches its target in one step, and stops there") {
  World world;
  const BodyId arm =
      add(world, {.shape = Compound{{{Box{}, {2, 0, 0}}}}, .motion = Motion::Kinematic});
  const float angle = GENERATE(0.01f, 1.0f, 3.0f);
  const Transform target{{1, 2, 3}, about({0, 0, 1}, angle)};
  must(world.set_target(arm, target));
  run(world, kFrame);
  CHECK(state(world, arm).angular_velocity.z == Approx(angle / kFrame).epsilon(1e-4));
  for (int i = 0; i < 2; ++i) {
    CHECK(length(state(world, arm).position - target.position) < 1e-5f);
    CHECK(dot(state(world, arm).rotation, target.rotation) == Approx(1));
    run(world, 1);
    CHECK(state(world, arm).velocity == Vec3{});
  }
  CHECK(world.stats().awake_bodies == 0);
}

TEST_CASE("A platform wakes, carries, turns, lifts and drops what sleeps on it") {
  const Mesh slab = must(to_mesh(Box{{6, 0.2f, 6}}));
  const Shape shape = GENERATE_COPY(Shape(Box{{6, 0.2f, 6}}), Shape(TriangleMesh(slab)));
  CAPTURE(shape.index());
  World world;
  const BodyId platform = add(world, {.shape = shape, .motion = Motion::Kinematic});
  const BodyId crate = add(world, {.shape = Box{}, .position = {1, 0.6f, 0}});
  run(world, 1);
  REQUIRE(state(world, crate).sleeping);

  const auto pose_at = GENERATE(
      +[](float t) {
        return Transform{{t * t, 0, 0}};
      },
      +[](float t) {
        return Transform{{0.002f * t, 0, 0}};
      },
      +[](float t) {
        return Transform{{}, about({0, 1, 0}, 0.4f * t * t)};
      },
      +[](float t) {
        return Transform{{0, t * t, 0}};
      },
      +[](float t) {
        return Transform{{0, -t * t, 0}};
      });
  drive(world, platform, 2, pose_at);
  const Vec3 expected = pose_at(2) * Vec3{1, 0.6f, 0};
  CHECK(length(state(world, crate).position - expected) <
        0.02f * length(expected - Vec3{1, 0.6f, 0}) + 1e-3f);
}

TEST_CASE("A kinematic body pushes a sleeper along the ground") {
  World world;
  add_ground(world);
  const BodyId crate = add(world, {.shape = Box{}, .position = {0, 0.5f, 0}});
  const BodyId ram =
      add(world, {.shape = Box{}, .motion = Motion::Kinematic, .position = {-2, 0.5f, 0}});
  run(world, 1);
  drive(world, ram, 3, [](float t) { return Transform{{t - 2, 0.5f, 0}}; });
  CHECK(state(world, crate).position.x == Approx(2).margin(0.01));
}

TEST_CASE("A kinematic body breaks its way through a wall, slowly or fast") {
  const float speed = GENERATE(0.3f, 3.0f, 40.0f);
  CAPTURE(speed);
  World world;
  add_ground(world);
  const DestructibleId wall = must(world.add_destructible(
      boxes(even_cuts({3, 3, 0.2f}, {10, 10, 1})), {.position = {0, 1.5f, 0}}));
  must(world.add_field({.effect = Anchor{}, .region = Region::below(0.05f)}));
  const Shape fist = Capsule{0.25f, 0.3f};
  const BodyId ram =
      add(world, {.shape = fist, .motion = Motion::Kinematic, .position = {0, 1.5f, -0.7f}});
  drive(world, ram, 1.4f / speed, [&](float t) { return Transform{{0, 1.5f, speed * t - 0.7f}}; });
  CHECK(count_broken(world, wall) > 0);
  for (const BodyOrPiece what : must(world.overlap(Sphere{0.2f}, {{0, 1.5f, 0}})))
    if (what.destructible) CHECK_FALSE(must(world.piece(wall, what.piece)).fixed);
}

TEST_CASE("Moving a support at once wakes what slept on it, and what it lands in") {
  World world;
  add_ground(world);
  const BodyId table =
      add(world, {.shape = Box{}, .motion = Motion::Static, .position = {0, 0.5f, 0}});
  const BodyId cup = add(world, {.shape = Box{}, .position = {0, 1.5f, 0}}),
               crate = add(world, {.shape = Box{}, .position = {5.8f, 0.5f, 0}});
  run(world, 1);
  REQUIRE(world.stats().awake_bodies == 0);
  must(world.set_pose(table, {{5, 0.5f, 0}}));
  run(world, 2);
  CHECK(state(world, cup).position.y == Approx(0.5).margin(0.01));
  CHECK(state(world, crate).position.x > 5.99f);
}

TEST_CASE("Impulses and velocities act as theory says, on sleepers too") {
  World world({.gravity = {}});
  const BodyId cube = add(world, {.shape = Box{}, .material = {.density = 6}});
  run(world, 1);
  REQUIRE(state(world, cube).sleeping);
  must(world.apply_impulse(cube, {12, 0, 0}, {0, 0.5f, 0}));
  CHECK(state(world, cube).velocity.x == Approx(2));
  CHECK(state(world, cube).angular_velocity.z == Approx(-6));
  run(world, 1);
  must(world.set_velocity(cube, {0, 1, 0}));
  run(world, 1);
  CHECK(length(state(world, cube).position - Vec3{2, 1, 0}) < 1e-4f);
}

TEST_CASE("Bad changes get errors, and leave the world as it was") {
  World world;
  const BodyId ground = add_ground(world), ball = add(world, {.position = {0, 2, 0}}),
               lift = add(world, {.motion = Motion::Kinematic}),
               gone = add(world, {.motion = Motion::Kinematic});
  must(world.remove(gone));
  add(world, {.motion = Motion::Kinematic});
  const uint64_t hash = world.state_hash();
  const Vec3 nan{NAN, 0, 0};
  for (const Result<void>& result :
       {world.set_target(ball, {}), world.set_target(gone, {}), world.set_target(lift, {nan}),
        world.set_target(lift, {{}, {0, 0, 0, 0}}), world.set_pose(gone, {}),
        world.set_pose(ball, {nan}), world.set_velocity(ground, {}), world.set_velocity(gone, {}),
        world.set_velocity(ball, nan), world.set_velocity(ball, {}, nan),
        world.apply_impulse(gone, {}, {}), world.apply_impulse({}, {}, {}),
        world.apply_impulse(ball, nan, {}), world.apply_impulse(ball, {}, nan),
        world.apply_impulse(ball, {1e30f, 0, 0}, {}), world.set_filter(gone, {}),
        world.set_filter(DestructibleId{}, {}), world.shift_origin(nan)})
    CHECK_FALSE(result);
  CHECK_FALSE(world.add_body({.sensor = true}));
  CHECK_FALSE(world.add_body({.damping = {-1, 0}}));
  CHECK(world.state_hash() == hash);
}

/// A stack, a slider, a slow drifter and a heap of chips, around `at`.
struct Site {
  explicit Site(Vec3 at) : at(at) {
    add(world,
        {.shape = Box{{40, 1, 40}}, .motion = Motion::Static, .position = at - Vec3{0, 0.5f, 0}});
    for (int i = 0; i < 10; ++i)
      top = add(world, {.shape = Box{{0.5f, 0.5f, 0.5f}},
                        .position = at + Vec3{0, 0.25f + 0.5f * float(i), 0}});
    slider = add(world, {.shape = Box{{0.25f, 0.125f, 0.25f}},
                         .position = at + Vec3{2, 0.0625f, 0},
                         .velocity = {5, 0, 0}});
    drifter = add(
        world,
        {.motion = Motion::Kinematic, .position = at + Vec3{0, 5, 5}, .velocity = {0.01f, 0, 0}});
    Random random(6);
    for (int i = 0; i < 100; ++i)
      chips.push_back(add(world, {.shape = random_rock(random, 0.02f),
                                  .position = at + Vec3{-5, 0.05f + 0.045f * float(i), 0} +
                                              multiply(random.in_cube(), {0.05f, 0, 0.05f})}));
  }

  void check(Vec3 stack_top) {
    run(world, 6);
    const auto place = [&](BodyId body) { return state(world, body).position - at; };
    CHECK(length(place(top) - stack_top) < 0.003f);
    CHECK(place(slider).x - 2 == Approx(25 / (2 * 0.6 * kGravity)).epsilon(0.02));
    CHECK(place(drifter).x == Approx(0.06).epsilon(0.02));
    CHECK(std::ranges::count_if(chips, [&](BodyId chip) { return place(chip).y > -0.01f; }) == 100);
    CHECK(world.stats().awake_bodies == 1);
  }

  Vec3 at;
  World world;
  BodyId top, slider, drifter;
  std::vector<BodyId> chips;
};

TEST_CASE("A scene 1 km from the origin behaves like one at the origin") {
  Site origin({});
  run(origin.world, 6);
  const Vec3 at = GENERATE(Vec3{}, Vec3{1000, 0, 0}, Vec3{-1100, 1100, 1100});
  CAPTURE(at.x);
  Site(at).check(state(origin.world, origin.top).position);
}

TEST_CASE("Shifting the origin moves everything, and wakes nothing") {
  const Vec3 far{65536, 0, 0};
  World world;
  add(world,
      {.shape = Box{{40, 1, 40}}, .motion = Motion::Static, .position = far - Vec3{0, 0.5f, 0}});
  const BodyId crate = add(world, {.shape = Box{}, .position = far + Vec3{0, 0.5f, 0}});
  const BodyId lift = add(world, {.motion = Motion::Kinematic, .position = far + Vec3{0, 9, 0}});
  const DestructibleId block = must(world.add_destructible(boxes(even_cuts({2, 1, 1}, {2, 1, 1})),
                                                           {.position = far + Vec3{4, 0.5f, 0}}));
  must(world.add_field({.effect = Kill{}, .region = Region::sphere(1, far + Vec3{-5, 2, 0})}));
  run(world, 1);
  REQUIRE(world.stats().awake_bodies == 0);
  must(world.set_target(lift, {far + Vec3{0, 10, 0}}));

  must(world.shift_origin(far));
  CHECK(must(world.piece(block, 1)).center.x == Approx(4.5));
  CHECK(must(world.cast_ray({{0, 5, 0}, {0, -1, 0}})).at(0).what == BodyOrPiece(crate));
  const BodyId doomed = add(world, {.position = {-5, 5, 0}});
  const BodyId chip = add(world, {.shape = Box{{0.01f, 0.01f, 0.01f}}, .position = {8, 0.1f, 0}});
  run(world, kFrame);
  CHECK(state(world, crate).sleeping);
  run(world, 1);
  CHECK(state(world, lift).position == Vec3{0, 10, 0});
  CHECK_FALSE(world.body(doomed));
  CHECK(state(world, chip).position.y == Approx(0.005).margin(2e-4));

  must(world.apply_impulse(crate, {4800, 0, 0}, {0, 0.2f, 0}));
  run(world, 1);
  CHECK(state(world, crate).position.y == Approx(0.5).margin(0.01));
}

TEST_CASE("ordered breaks act at once, and the next step reports them", "[orders]") {
  World world({.gravity = {}});
  const DestructibleId bar = must(world.add_destructible(boxes(even_cuts({4, 1, 1}, {4, 1, 1}))));
  check_error(world.break_bonds(bar, std::array{1u, 3u}), "no bond 3");
  check_error(world.remove_pieces(bar, std::array{4u}), "no piece 4");
  must(world.break_bonds(bar, std::array{1u, 1u}, BreakCause::Load));
  CHECK(count_clusters(world, bar) == 2);
  must(world.remove_pieces(bar, std::array{0u}));
  CHECK(world.events().breaks.empty());

  const Quat quarter = about({0, 0, 1}, 1.5707963f);
  must(world.set_pose({bar, 2}, {{0, 5, 0}, quarter}));
  must(world.set_velocity({bar, 2}, {}, {0, 0, 2}));
  CHECK(length(must(world.piece(bar, 3)).center - Vec3{0, 6, 0}) < 1e-5f);
  CHECK(length(must(world.piece(bar, 3)).velocity - Vec3{-2, 0, 0}) < 1e-5f);
  must(world.step(kFrame));
  REQUIRE(world.events().breaks.size() == 1);
  CHECK(world.events().breaks[0].cause == BreakCause::Load);
  CHECK(world.events().removals.size() == 1);
  must(world.step(kFrame));
  CHECK(world.events().breaks.empty());
}

TEST_CASE("new gravity wakes sleepers and loads bonds, and moved() follows", "[orders]") {
  World world;
  add_ground(world);
  const BodyId box = add(world, {.shape = Box{}, .position = {0, 0.5f, 5}});
  const DestructibleId beam = must(world.add_destructible(
      boxes(even_cuts({2, 0.2f, 0.2f}, {10, 1, 1})), {.position = {1, 3, 0}}));
  must(world.add_field({.effect = Anchor{}, .region = Region::box({0.1f, 1, 1}, {0, 3, 0})}));
  run(world, 2);
  CHECK(world.moved().empty());
  CHECK(count_broken(world, beam) == 0);

  check_error(world.set_options({.gravity = {0, NAN, 0}}), "gravity");
  must(world.set_options({.gravity = {0, 100, 0}}));
  run(world, 0.2f);
  CHECK(state(world, box).velocity.y == Approx(20).epsilon(0.02));
  CHECK(count_broken(world, beam) > 0);
  std::set<BodyOrPiece> loose{box};
  for (uint32_t piece = 0; piece < 10; ++piece)
    if (!must(world.piece(beam, piece)).fixed) loose.emplace(beam, piece);
  const std::span<const BodyOrPiece> moved = world.moved();
  CHECK(std::set(moved.begin(), moved.end()) == loose);
  CHECK(moved.size() == loose.size());
}

}  // namespace
}  // namespace rubble::test::controls_test
