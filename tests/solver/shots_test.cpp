// Continuous collision: nothing fast gets through anything thin.
#include "blocks.hpp"
#include "stage.hpp"

namespace rubble::test::shots_test {
namespace {

constexpr float kWide = 400;

/// From 1 cm across.
Shape random_shot(Random& random) {
  const float size = random.below(2) ? 0.01f : 0.01f + 0.3f * share(random) * share(random);
  switch (random.below(7)) {
    case 0: return Sphere{size / 2};
    case 1: return Box{{size, size, size}};
    case 2: return Box{{size, 3 * size, 8 * size}};
    case 3: return Capsule{size / 2, 6 * size};
    case 4: return TaperedCapsule{size / 2, size / 4, size};
    case 5:
      return Compound{{{Sphere{size / 2}, {-size, 0, 0}}, {Box{{size, size, size}}, {size, 0, 0}}}};
    default: break;
  }
  // About its own middle, which is what the tests follow.
  Convex rock = random_rock(random, 0.7f * size);
  Vec3 sum;
  for (const Vec3 point : rock.points) sum += point;
  for (Vec3& point : rock.points) point -= sum / float(rock.points.size());
  return rock;
}

HeightField bumps() {
  Random random(5);
  HeightField field{.columns = 201, .size = {kWide, kWide}};
  for (int i = 0; i < 201 * 201; ++i) field.heights.push_back(-0.6f * share(random));
  return field;
}

/// Whether a point is over whatever barrier the world has, on query layer 1, give or take the
/// millimetre that a sliver may sink in.
bool is_above(const World& world, Vec3 point) {
  const auto hits = must(world.cast_ray({point + Vec3{0, 0.001f, 0}, {0, -1, 0}}, {.layers = 1}));
  return !hits.empty() && hits[0].distance > 0;
}

/// Shots on no query layer, that meet only the scenery.
constexpr Filter kAlone{.layers = 2, .collides_with = 1, .query_layers = 0};

TEST_CASE("No shot passes through a thin wall, a mesh or a height field") {
  const int barrier = GENERATE(0, 1, 2);
  const float restitution = GENERATE(0.0f, 0.6f);
  CAPTURE(barrier, restitution);
  World world;
  const Shape shapes[] = {Box{{kWide, 0.02f, kWide}}, TriangleMesh(must(to_mesh(bumps()))),
                          bumps()};
  add(world, {.shape = shapes[barrier], .motion = Motion::Static});

  Random random(1 + barrier);
  std::vector<BodyId> shots;
  for (int i = 0; i < 1000; ++i) {
    Vec3 direction = random.direction();
    direction.y = -std::abs(direction.y) - 0.1f;
    const float speed = i % 2 ? 300 : 300 * share(random);
    shots.push_back(add(world, {.shape = random_shot(random),
                                .material = {.restitution = restitution},
                                .position = multiply(random.in_cube(), {50, 2, 50}) + Vec3{0, 4, 0},
                                .rotation = random.rotation(),
                                .velocity = normalized(direction) * speed,
                                .angular_velocity = random.in_cube() * float(i % 3 * 50),
                                .filter = kAlone}));
  }
  for (int frame = 0; frame < 24; ++frame) {
    run(world, kFrame);
    CAPTURE(frame);
    CHECK(std::ranges::count_if(shots, [&](BodyId shot) {
            return !is_above(world, state(world, shot).position);
          }) == 0);
  }
}

TEST_CASE("Ricochets stay in a thin-walled room") {
  const bool is_mesh = GENERATE(false, true);
  CAPTURE(is_mesh);
  World world;
  if (is_mesh)
    add(world, {.shape = TriangleMesh(must(to_mesh(Box{{4, 4, 4}}))), .motion = Motion::Static});
  for (int wall = 0; wall < 6 && !is_mesh; ++wall) {
    Vec3 size{4.04f, 4.04f, 4.04f}, position;
    size[wall / 2] = 0.02f;
    position[wall / 2] = wall % 2 ? 2.01f : -2.01f;
    add(world, {.shape = Box{size}, .motion = Motion::Static, .position = position});
  }
  Random random(3);
  std::vector<BodyId> shots;
  shots.reserve(500);
  for (int i = 0; i < 500; ++i) {
    shots.push_back(
        add(world, {.shape = random_shot(random),
                    .material = {.friction = float(i % 3) / 2, .restitution = float(i % 2) * 0.9f},
                    .position = random.in_cube() * 0.6f,
                    .rotation = random.rotation(),
                    .velocity = random.direction() * 300,
                    .filter = kAlone}));
  }
  run(world, 1);
  CHECK(std::ranges::count_if(shots, [&](BodyId shot) {
          const Vec3 at = abs(state(world, shot).position);
          return !(std::max({at.x, at.y, at.z}) < 2);
        }) == 0);
}

TEST_CASE("A shot, and what it strikes on, stop at clusters and at other bodies") {
  enum Barrier { Anchored, FreeCluster, Awake, Asleep, Kinematic };
  const Barrier barrier = GENERATE(Anchored, FreeCluster, Awake, Asleep, Kinematic);
  const bool second_hand = GENERATE(false, true);
  CAPTURE(barrier, second_hand);
  const Vec3 size{0.02f, 3, 3};
  const Material tough{.tension = 1e14f, .shear = 1e14f, .compression = 1e14f};
  Random random(8);
  for (int trial = 0; trial < 20; ++trial) {
    World world({.gravity = {}, .sleep = barrier == Asleep});
    const float approach = barrier == Awake || barrier == Kinematic ? -20 * share(random) : 0;
    BodyOrPiece wall;
    if (barrier == Anchored || barrier == FreeCluster) {
      wall = {must(world.add_destructible(boxes(even_cuts(size, {1, 6, 6})), {.material = tough})),
              0};
      if (barrier == Anchored) must(world.add_field({.effect = Anchor{}}));
    } else {
      wall = add(world, {.shape = Box{size},
                         .motion = barrier == Kinematic ? Motion::Kinematic : Motion::Dynamic,
                         .velocity = {approach, 0, 0}});
    }
    if (barrier == Asleep) {
      run(world, 1);
      REQUIRE(state(world, wall.body).sleeping);
    }

    // At second hand, the first ball hands all its speed to one at rest, and cannot meet the wall.
    const Vec3 start{-1 - share(random), share(random) - 0.5f, share(random) - 0.5f};
    const Material lively{.restitution = 0.9f};
    const Vec3 velocity{100 + 200 * share(random), 0, 0};
    const BodyId shot = add(world, {.shape = Sphere{0.005f},
                                    .position = start,
                                    .velocity = second_hand ? Vec3{} : velocity,
                                    .filter = {.layers = 2}});
    if (second_hand)
      add(world, {.shape = Sphere{0.02f},
                  .material = lively,
                  .position = start - Vec3{0.1f, 0, 0},
                  .velocity = velocity,
                  .filter = {.layers = 4, .collides_with = 2}});
    run(world, second_hand ? kFrame : 0.2f);
    const float wall_x = wall.body ? state(world, wall.body).position.x
                                   : must(world.piece(wall.destructible, 0)).center.x;
    CHECK(state(world, shot).position.x < wall_x);
    CHECK(state(world, shot).position.x != start.x);
  }
}

TEST_CASE("Two shots meet head on") {
  World world({.gravity = {}});
  const BodyId left =
      add(world, {.shape = Sphere{0.005f}, .position = {-2, 0, 0}, .velocity = {300, 0, 0}});
  const BodyId right =
      add(world, {.shape = Sphere{0.005f}, .position = {3, 0, 0}, .velocity = {-300, 0, 0}});
  run(world, 0.1f);
  CHECK(state(world, left).position.x < state(world, right).position.x);
  CHECK(state(world, left).position.x == Approx(0.495).margin(0.01));
}

}  // namespace
}  // namespace rubble::test::shots_test
