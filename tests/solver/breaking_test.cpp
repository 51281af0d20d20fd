// Impacts on Voronoi pieces, through the world. A build without fracturing has no such pieces.
#if __has_include(<rubble/fracture.hpp>)

#include <rubble/fracture.hpp>

#include "blocks.hpp"
#include "stage.hpp"

namespace rubble::test::breaking_test {
namespace {

constexpr float kBallRadius = 0.15f;

Collection fractured(Vec3 size, uint32_t pieces, uint64_t seed) {
  return must(fracture(must(to_mesh(Box{size})), {.pieces = pieces, .seed = seed}));
}

Collection wall_of(uint32_t pieces, uint64_t seed) { return fractured({4, 3, 0.2f}, pieces, seed); }

BodyId add_ball(World& world, Vec3 position, Vec3 velocity) {
  return add(world, {.shape = Sphere{kBallRadius},
                     .material = {.density = 7800},
                     .position = position,
                     .velocity = velocity});
}

/// A concrete wall on its footing, and a steel ball on its way to it.
struct Scene {
  Scene(const Collection& collection, float speed, const WorldOptions& options = {},
        float gap = 0.01f)
      : world(options) {
    add_ground(world);
    wall = must(world.add_destructible(collection, {.position = {0, 1.5f, 0}}));
    must(world.add_field({Anchor{}, Region::box({5, 0.1f, 1})}));
    ball = add_ball(world, {0, 1.7f, -0.1f - kBallRadius - gap}, {0, 0, speed});
  }

  float freed_share() const {
    float freed = 0, all = 0;
    for (const PieceState& piece : pieces_of(world, wall)) {
      all += piece.mass;
      freed += piece.fixed ? 0 : piece.mass;
    }
    return freed / all;
  }

  World world;
  DestructibleId wall;
  BodyId ball;
};

struct Totals {
  void add(double mass, Vec3 velocity, double spin_energy) {
    momentum += Vec3d(velocity) * mass;
    energy += mass * length_squared(Vec3d(velocity)) / 2 + spin_energy;
  }
  void add(const BodyState& ball) {
    add(ball.mass, ball.velocity,
        0.2 * ball.mass * kBallRadius * kBallRadius * length_squared(ball.angular_velocity));
  }
  void add(const World& world, DestructibleId id, const Collection& collection) {
    const std::vector<PieceState> pieces = pieces_of(world, id);
    for (size_t i = 0; i < pieces.size(); ++i) {
      const Vec3 spin = inverse(pieces[i].rotation) * pieces[i].angular_velocity;
      add(pieces[i].mass, pieces[i].velocity,
          pieces[i].mass * dot(spin, collection.pieces()[i].gyration * spin) / 2);
    }
  }

  Vec3d momentum;
  double energy = 0;
};

TEST_CASE("a wall stands by itself, and a slow ball bounces off it") {
  const Collection collection = wall_of(500, 1);
  for (const float speed : {0.0f, 0.5f}) {
    Scene scene(collection, speed);
    run(scene.world, 0.25f);
    CHECK(state(scene.world, scene.ball).velocity.z <= 0);
    run(scene.world, 1);
    CHECK(count_broken(scene.world, scene.wall) == 0);
    CHECK(scene.freed_share() == 0);
  }
}

TEST_CASE("a fast ball goes through a wall, and a faster one frees more") {
  struct Case {
    uint32_t pieces, seed;
    float fps;
  };
  for (const auto& [pieces, seed, fps] :
       {Case{500, 1, 60}, Case{500, 4, 60}, Case{500, 5, 60}, Case{500, 6, 24}, Case{500, 8, 60},
        Case{500, 12, 240}, Case{2000, 2, 60}}) {
    INFO(pieces << " pieces, seed " << seed << ", " << fps << " fps");
    const Collection collection = wall_of(pieces, seed);
    Scene fast(collection, 20), faster(collection, 60);
    run(fast.world, 0.25f, 1 / fps);
    run(faster.world, 0.25f, 1 / fps);
    CHECK(state(fast.world, fast.ball).position.z > 0.25f);
    CHECK(state(fast.world, fast.ball).velocity.z > 5);
    CHECK(state(fast.world, fast.ball).velocity.z < 17);
    CHECK(faster.freed_share() > fast.freed_share());
    run(fast.world, 1, 1 / fps);
    CHECK(fast.freed_share() < 0.5f);
  }
}

TEST_CASE("a ball goes through whenever in the step it arrives") {
  const Collection collection = wall_of(500, 2);
  for (const float gap : {0.1f, 0.3f, 0.45f, 0.6f, 1.0f}) {
    INFO("from " << gap << " m");
    Scene scene(collection, 20, {}, gap);
    run(scene.world, 0.25f);
    CHECK(scene.freed_share() > 0.01f);
    CHECK(state(scene.world, scene.ball).velocity.z > 5);
  }
}

TEST_CASE("a harmless graze does not hide the blow that follows it in the same step") {
  // A corridor's side, and its end.
  const Cuts cuts = even_cuts({1.2f, 0.6f, 1.6f}, {6, 3, 8});
  World world({.gravity = {}});
  const DestructibleId corner = must(world.add_destructible(boxes(cuts)));
  must(world.add_field({Anchor{}, Region::box({0.1f, 1, 2}, {-0.6f, 0, 0})}));
  // Takes all but the row at the least x and the row at the greatest z.
  must(world.add_field({Kill{}, Region::box({2, 1, 2}, {0.6f, 0, -0.4f}), 0, 0}));
  must(world.step(kFrame));
  const size_t before = count_clusters(world, corner);
  add_ball(world, {-0.4f + kBallRadius + 0.001f, 0, -0.7f}, {-0.7f, 0, 40});
  run(world, 0.1f, 1.0f / 20);
  CHECK(count_clusters(world, corner) > before + 3);
}

TEST_CASE("a free block that is hit keeps momentum and gains no energy") {
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    const Collection collection = fractured({1, 0.8f, 0.5f}, 150, seed);
    for (const float speed : {8.0f, 20.0f, 60.0f}) {
      INFO("seed " << seed << " at " << speed << " m/s");
      World world({.gravity = {}});
      const DestructibleId block = must(world.add_destructible(collection));
      const BodyId ball = add_ball(world, {0.1f * float(seed - 1), 0.05f, -0.5f}, {0, 0, speed});
      Totals before;
      before.add(state(world, ball));
      double drift = 0, energy = 0;
      for (int step = 0; step < 40; ++step) {
        must(world.step(kFrame));
        Totals now;
        now.add(state(world, ball));
        now.add(world, block, collection);
        drift = std::max(drift, length(now.momentum - before.momentum));
        energy = std::max(energy, now.energy);
      }
      CHECK(count_clusters(world, block) > 1);
      CHECK(drift < 1e-3 * length(before.momentum));
      CHECK(energy < before.energy * (1 + 1e-6));
    }
  }
}

TEST_CASE("a slow, heavy striker crushes a block against the ground") {
  // The blow could reach 0.9 MN, and the whole block bears 0.75 MN.
  const Material weak{.tension = 3e5f, .shear = 6e5f, .compression = 3e6f, .young_modulus = 3e9f};
  for (uint64_t seed = 1; seed <= 3; ++seed) {
    World world;
    add_ground(world);
    const DestructibleId block = must(world.add_destructible(
        fractured({0.5f, 0.5f, 0.5f}, 60, seed), {.material = weak, .position = {0, 0.25f, 0}}));
    add(world, {.shape = Sphere{0.6f},
                .material = {.density = 7800},
                .position = {0, 1.2f, 0},
                .velocity = {0, -6, 0}});
    run(world, 0.3f);
    CHECK(count_clusters(world, block) > 20);
  }
}

TEST_CASE("two blocks that collide both break, and keep their momentum") {
  const Collection collection = fractured({0.8f, 0.8f, 0.8f}, 80, 1);
  World world({.gravity = {}});
  const DestructibleId still = must(world.add_destructible(collection));
  const DestructibleId thrown = must(world.add_destructible(
      collection,
      {.position = {0.2f, 0.1f, -2}, .rotation = about({0, 1, 0}, 0.4f), .velocity = {0, 0, 25}}));
  Totals before, after;
  before.add(world, thrown, collection);
  run(world, 0.5f);
  for (const DestructibleId block : {still, thrown}) {
    CHECK(count_clusters(world, block) > 3);
    after.add(world, block, collection);
  }
  CHECK(length(after.momentum - before.momentum) < 1e-3 * length(before.momentum));
  CHECK(after.energy < before.energy);
}

TEST_CASE("a dropped block breaks on the ground, the more the further it falls, and settles") {
  const Collection collection = fractured({1, 1, 1}, 100, 1);
  std::vector<size_t> broken;
  for (const float height : {0.02f, 5.0f, 20.0f}) {
    INFO("from " << height << " m");
    World world;
    add_ground(world);
    const Quat tilt = about(normalized(Vec3{1, 0, 1}), height > 1 ? 0.5f : 0);
    const DestructibleId block = must(
        world.add_destructible(collection, {.position = {0, 0.5f + height, 0}, .rotation = tilt}));
    while (count_broken(world, block) == 0 && world.time() < 3) must(world.step(kFrame));
    // Not in the air, a step short of the ground.
    const std::vector<PieceState> landed = pieces_of(world, block);
    CHECK(std::ranges::any_of(landed, [](const PieceState& p) { return p.center.y < 0.2f; }));

    run(world, 8);
    broken.push_back(count_broken(world, block));
    CHECK((count_clusters(world, block) > 1) == (height > 1));
    CHECK(std::ranges::all_of(pieces_of(world, block), [](const PieceState& piece) {
      return piece.sleeping && piece.center.y > 0;
    }));
  }
  CHECK(broken[0] == 0);
  CHECK(broken[2] > broken[1]);
}

TEST_CASE("the top of a post falls when the post is shot through") {
  World world;
  add_ground(world);
  const DestructibleId post = must(
      world.add_destructible(fractured({0.25f, 3, 0.25f}, 100, 1), {.position = {0, 1.5f, 0}}));
  must(world.add_field({Anchor{}, Region::below(0.05f)}));
  add_ball(world, {0, 1, -0.5f}, {0, 0, 40});
  run(world, 12);  // Chips tumble far, and bound high on the way.
  const std::vector<PieceState> pieces = pieces_of(world, post);
  CHECK(std::ranges::any_of(pieces, &PieceState::fixed));
  CHECK(std::ranges::all_of(pieces, [](const PieceState& p) { return p.center.y < 1.2f; }));
}

TEST_CASE("each bond that breaks has one event, at its place") {
  const Collection collection = wall_of(300, 3);
  Scene scene(collection, 30);
  must(scene.world.step(kFrame));
  const BreakEvent first = scene.world.events().breaks.at(0);
  const Bond& bond = collection.bonds()[first.bond];
  CHECK(first.destructible == scene.wall);
  CHECK(length(first.position - bond.center - Vec3{0, 1.5f, 0}) < 1e-4f);
  CHECK(length(first.position - Vec3{0, 1.7f, 0}) < 0.5f);
  CHECK(length(first.normal - bond.normal) < 1e-5f);
  CHECK(first.area == bond.area);

  std::vector<uint8_t> events(collection.bonds().size());
  for (int step = 0; step < 90; ++step) {
    if (step > 0) must(scene.world.step(kFrame));
    for (const BreakEvent& event : scene.world.events().breaks) ++events[event.bond];
  }
  CHECK(std::ranges::equal(events, scene.world.broken_bonds(scene.wall)));
}

TEST_CASE("breaking gives the same bits, whatever the threads and instruction set") {
  const Collection collection = wall_of(500, 1), block = fractured({1, 1, 1}, 100, 1);
  const auto hash_with = [&](const WorldOptions& options) {
    Scene scene(collection, 60, options);
    const DestructibleId thrown = must(
        scene.world.add_destructible(block, {.position = {1, 2, -3}, .velocity = {0, -3, 20}}));
    run(scene.world, 1.2f);
    REQUIRE(count_clusters(scene.world, scene.wall) > 20);
    REQUIRE(count_clusters(scene.world, thrown) > 1);
    return scene.world.state_hash();
  };
  const uint64_t expected = hash_with({});
  for (const Simd simd : every_simd()) {
    INFO(name_of(simd));
    CHECK(hash_with({.simd = simd}) == expected);
    CHECK(hash_with({.executor = make_executor(2), .simd = simd}) == expected);
  }
}

TEST_CASE("a block that lands flat breaks the more, the further it falls") {
  const uint32_t pieces = GENERATE(100, 500);
  const Collection collection = fractured({1, 1, 1}, pieces, 2);
  const auto damage_from = [&](float height) {
    World world;
    add_ground(world);
    const DestructibleId block = must(world.add_destructible(
        collection,
        {.position = {0, 0.6f, 0}, .velocity = {0, -std::sqrt(2 * kGravity * height), 0}}));
    run(world, 0.1f);
    return std::pair(float(count_broken(world, block)) / float(collection.bonds().size()),
                     count_clusters(world, block));
  };
  // Density × wave speed × speed reaches the crushing strength from 6.4 m.
  const auto low = damage_from(0.5f), middle = damage_from(10), high = damage_from(30);
  CAPTURE(pieces);
  CHECK(low.second == 1);
  CHECK(middle.second > pieces / 20);
  CHECK(middle.first > 0.1f);
  CHECK(high.first > middle.first);
  CHECK(high.second > middle.second);
}

TEST_CASE("a spinning bar breaks on the ground at any frame rate") {
  const Collection collection = fractured({3, 0.2f, 0.2f}, 100, 1);
  const float fps = GENERATE(24.0f, 60.0f, 240.0f), spin = GENERATE(30.0f, 50.0f, 100.0f);
  CAPTURE(fps, spin);
  World world;
  add_ground(world);
  const DestructibleId bar = must(world.add_destructible(
      collection, {.position = {0, 3, 0}, .angular_velocity = {0, 0, spin}}));
  run(world, 0.75f, 1 / fps);
  CHECK(count_clusters(world, bar) > 5);
}

TEST_CASE("a kinematic ram breaks through an anchored wall, however slowly") {
  const float speed = GENERATE(0.05f, 0.5f);
  const int seed = GENERATE(1, 4);
  CAPTURE(speed, seed);
  Scene scene(wall_of(200, seed), 0, {}, 5);
  add(scene.world, {.shape = Box{},
                    .motion = Motion::Kinematic,
                    .position = {0, 1.7f, -0.61f},
                    .velocity = {0, 0, speed}});
  run(scene.world, 0.3f / speed, 1.0f / 30);
  for (const PieceState& piece : pieces_of(scene.world, scene.wall))
    if (piece.fixed)
      CHECK(std::max(std::abs(piece.center.x), std::abs(piece.center.y - 1.7f)) > 0.5f);
}

TEST_CASE("a kinematic body crushes a block against the ground, but not along it") {
  const float speed = GENERATE(0.1f, 0.4f, 3.0f);
  const bool down = GENERATE(true, false);
  CAPTURE(speed, down);
  World world;
  add_ground(world);
  const DestructibleId block =
      must(world.add_destructible(fractured({1, 1, 1}, 100, 1), {.position = {0, 0.5f, 0}}));
  const Vec3 path = down ? Vec3{0, -1, 0} : Vec3{1, 0, 0};
  add(world, {.shape = Box{{2, 2, 2}},
              .motion = Motion::Kinematic,
              .position = Vec3{0, 0.5f, 0} - path * 1.52f,
              .velocity = path * speed});
  run(world, 0.2f / speed);
  CHECK((count_clusters(world, block) > 10) == down);
}

TEST_CASE("a stiffer wall is no harder to break") {
  const float modulus = GENERATE(1e12f, 1e14f, 1e15f);
  CAPTURE(modulus);
  World world;
  const DestructibleId wall =
      must(world.add_destructible(wall_of(100, 1), {.material = {.young_modulus = modulus}}));
  add_ball(world, {0, 0.2f, -0.26f}, {0, 0, 20});
  run(world, 0.05f);
  CHECK(count_clusters(world, wall) > 1);
}

}  // namespace
}  // namespace rubble::test::breaking_test

#endif
