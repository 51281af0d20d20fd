// Debris control, and the events for dust and sound.
#include <cmath>

#include "blocks.hpp"
#include "stage.hpp"

namespace rubble::test::debris_test {
namespace {

/// A bar on the ground, of pieces 0.1 m square and 1, 0.2, 0.1, 0.05 and 0.025 m long, that comes
/// apart in the first step.
struct Bar {
  explicit Bar(const Debris& debris, const WorldOptions& options = {}) : world(options) {
    add_ground(world);
    id = must(world.add_destructible(
        boxes({{{0, 1, 1.2f, 1.3f, 1.35f, 1.375f}, {0, 0.1f}, {0, 0.1f}}}), {.debris = debris}));
    must(world.damage({.radius = 10}));
  }
  float scale(uint32_t piece) const { return world.piece_scales(id)[piece]; }
  std::vector<uint32_t> left() const {
    std::vector<uint32_t> pieces;
    for (uint32_t piece = 0; piece < 5; ++piece)
      if (!must(world.piece(id, piece)).removed) pieces.push_back(piece);
    return pieces;
  }

  World world;
  DestructibleId id;
};

using Ids = std::vector<uint32_t>;

TEST_CASE("Debris stays unless a rule takes it") {
  Bar bar({});
  run(bar.world, 3);
  CHECK(count_clusters(bar.world, bar.id) == 5);
  CHECK(bar.left().size() == 5);
  CHECK(bar.scale(4) == 1);
}

TEST_CASE("Debris shrinks away some time after it breaks, at any frame rate") {
  const float dt = 1.0f / float(GENERATE(20, 60, 240));
  Bar bar({.after_break = 1, .shrink_time = 2, .max_size = 0.11f});
  run(bar.world, 1, dt);
  CHECK(bar.scale(2) == 1);
  run(bar.world, 0.5f, dt);
  CHECK(bar.scale(2) == Approx(0.75).margin(1e-3));
  run(bar.world, 1.5f - dt, dt);
  CHECK(bar.left().size() == 5);
  run(bar.world, dt, dt);
  CHECK(bar.left() == Ids{0, 1});
  CHECK(bar.scale(1) == 1);
  CHECK(bar.scale(2) == 0);
  REQUIRE(bar.world.events().removals.size() == 3);
  for (const RemovalEvent& event : bar.world.events().removals) {
    const float volume = 0.001f / float(1 << (event.what.piece - 2));
    CHECK(event.size == Approx(std::cbrt(volume)).epsilon(1e-4));
  }
}

TEST_CASE("Debris goes some time after it sleeps, but the greater part of an object never does") {
  Bar bar({.after_sleep = 1, .shrink_time = 0});
  while (bar.world.events().sleeps.empty() && bar.world.time() < 5) run(bar.world, kFrame);
  CHECK(bar.world.events().sleeps.size() == 5);
  run(bar.world, 1 - 2 * kFrame);
  CHECK(bar.left().size() == 5);
  run(bar.world, 3 * kFrame);
  CHECK(bar.left() == Ids{0});

  Bar restless({.after_sleep = 0}, {.sleep = false});
  run(restless.world, 2);
  CHECK(restless.left().size() == 5);
}

TEST_CASE("Debris under the least size goes as it breaks") {
  Bar bar({.min_size = 0.09f});
  run(bar.world, kFrame);
  CHECK(bar.left() == Ids{0, 1, 2});
}

TEST_CASE("The cap on debris holds in every step, and keeps the biggest") {
  const uint32_t cap = GENERATE(0u, 1u, 3u, 4u);
  Bar bar({}, {.max_debris = cap});
  run(bar.world, kFrame);
  CHECK(bar.left().size() == cap + 1);
  CHECK(bar.left().back() == cap);
  run(bar.world, 1);
  CHECK(bar.left().size() == cap + 1);
}

TEST_CASE("A falling cluster trails, collides and sleeps") {
  const float dt = 1.0f / float(GENERATE(30, 60, 240)), height = GENERATE(2.0f, 2.03f, 3.1f);
  World world;
  add_ground(world);
  const DestructibleId id =
      must(world.add_destructible(boxes(even_cuts({0.2f, 0.2f, 0.2f}, {1, 1, 1})),
                                  {.material = {.tag = 123}, .position = {3, height + 0.1f, 0}}));
  std::vector<DebrisEvent> trails, collisions, sleeps;
  while (world.time() < 3) {
    must(world.step(dt));
    const Events& events = world.events();
    trails.insert(trails.end(), events.trails.begin(), events.trails.end());
    collisions.insert(collisions.end(), events.collisions.begin(), events.collisions.end());
    sleeps.insert(sleeps.end(), events.sleeps.begin(), events.sleeps.end());
  }
  const float speed = std::sqrt(2 * kGravity * height);
  CHECK(float(trails.size()) == Approx((speed - 5) / kGravity / dt).margin(1.5));
  REQUIRE(collisions.size() == 1);
  REQUIRE(sleeps.size() == 1);
  CHECK(collisions[0].velocity.y == Approx(-speed).margin(1.5 * kGravity * dt));
  CHECK(length(collisions[0].position - Vec3{3, 0, 0}) < 0.02f);
  CHECK(length(sleeps[0].position - Vec3{3, 0.1f, 0}) < 0.02f);
  for (const DebrisEvent& event : {trails.at(0), collisions[0], sleeps[0]}) {
    CHECK(event.what == BodyOrPiece(id, 0));
    CHECK(event.size == Approx(0.2));
    CHECK(event.tag == 123);
  }
}

TEST_CASE("A break tells the size, speed and material of its smaller piece") {
  World world({.gravity = {}});
  must(world.add_destructible(boxes({{{0, 2, 3}, {0, 1}, {0, 1}}}),
                              {.material = {.tag = 123}, .velocity = {0, 0, 2}}));
  must(world.damage({.radius = 10}));
  run(world, kFrame);
  REQUIRE(world.events().breaks.size() == 1);
  const BreakEvent& event = world.events().breaks[0];
  CHECK(event.size == Approx(1));
  CHECK(event.velocity.z == Approx(2));
  CHECK(event.tag == 123);
}

}  // namespace
}  // namespace rubble::test::debris_test
