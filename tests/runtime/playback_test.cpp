#include <rubble/playback.hpp>

#include "collection/cache_writer.hpp"
#include "footage.hpp"

namespace rubble::test::playback_test {
namespace {

/// A 1 m cube on the ground, which goes along x at 2 m/s for a second. It has an event half way.
Cache slider(const ScratchFolder& folder) {
  CacheWriter writer = must(CacheWriter::create(
      folder / "a.rcache", {.destructibles = {{"cube", boxes(even_cuts({1, 1, 1}, {1, 1, 1}))}}}));
  const CacheEvent knock{.kind = CacheEvent::Kind::Collision, .track = 0, .position = {1, 0, 0}};
  for (int frame = 0; frame <= 60; ++frame)
    must(writer.add_frame({{{{float(frame) / 30, 0.5f, 0}}}, {1}}, {&knock, frame == 30}));
  must(writer.finish());
  return must(load_cache(folder / "a.rcache"));
}

void play(World& world, Playback& playback, float seconds, float dt = kFrame) {
  for (long steps = std::lround(seconds / dt); steps > 0; --steps) {
    must(playback.advance(dt));
    must(world.step(dt));
  }
}

BodyId add_crate(World& world, Vec3 position, Vec3 velocity = {}) {
  return add(world, {.shape = Box{{0.4f, 0.4f, 0.4f}}, .position = position, .velocity = velocity});
}

TEST_CASE("a cache pushes a sleeping crate, and the crate slides on as far as friction allows") {
  const float dt = 1 / GENERATE(60.0f, 100.0f);
  const ScratchFolder folder;
  World world;
  const Material material{.friction = 0.5f};
  add_ground(world, material);
  const BodyId crate = add(
      world, {.shape = Box{{0.4f, 0.2f, 0.4f}}, .material = material, .position = {1.5f, 0.1f, 0}});
  run(world, 2);
  REQUIRE(state(world, crate).sleeping);
  Playback playback = must(Playback::create(world, slider(folder)));
  play(world, playback, 2, dt);
  CHECK(playback.time() == playback.duration());
  CHECK(state(world, crate).position.x == Approx(2.7 + 2 * 2 / (2 * 0.5 * kGravity)).margin(0.03));
}

TEST_CASE("a playback is placed, waits for its time, and plays at any speed") {
  const ScratchFolder folder;
  World world;
  const Transform pose{{10, 0, 0}, about({0, 1, 0}, 1.5707964f)};
  Playback playback = must(
      Playback::create(world, slider(folder), {.pose = pose, .time = 0.25, .start_after = 0.505}));
  const auto body_at = [&](Vec3 local) {
    return must(world.overlap(Sphere{0.01f}, {pose * local}));
  };
  play(world, playback, 0.5f);
  CHECK((!playback.has_started() && playback.time() == 0.25));
  size_t knocks = 0;
  for (int step = 0; step < 30; ++step) {
    play(world, playback, kFrame);
    for (const CacheEvent& event : playback.events())
      knocks += length(event.position - Vec3{10, 0, -1}) < 1e-5f;
  }
  CHECK(knocks == 1);
  CHECK(playback.time() == Approx(0.745));
  CHECK(length(playback.frame().transforms[0].position - Vec3{10, 0.5f, -1.49f}) < 0.001f);
  REQUIRE(body_at({1.97f, 0.5f, 0}).size() == 1);
  CHECK(playback.track_of(body_at({1.97f, 0.5f, 0})[0].body) == 0u);
  CHECK(body_at({2.01f, 0.5f, 0}).empty());

  must(playback.set_speed(-0.5));
  play(world, playback, 1);
  CHECK(playback.time() == Approx(0.245));
  CHECK((body_at({0.97f, 0.5f, 0}).size() == 1 && body_at({1.01f, 0.5f, 0}).empty()));

  must(playback.set_speed(0));
  must(playback.seek(1));
  must(world.shift_origin({0, 100, 0}));
  playback.shift_origin({0, 100, 0});
  must(playback.set_speed(-1));
  play(world, playback, 0.5f);
  CHECK((body_at({1.48f, -99.5f, 0}).size() == 1 && body_at({1.52f, -99.5f, 0}).empty()));
}

TEST_CASE("a playback starts on a hit that is fast enough, and not for what rests on it") {
  const ScratchFolder folder;
  World world;
  Playback playback =
      must(Playback::create(world, slider(folder), {.start_after = kNever, .start_on_hit = 3}));
  add_ground(world);
  add_crate(world, {0, 1.3f, 0});  // Lands at 1.4 m/s.
  add_crate(world, {5, 3, 0});     // Hits only the ground.
  play(world, playback, 1);
  REQUIRE_FALSE(playback.has_started());
  add_crate(world, {0, 0.7f, -1.5f}, {0, 0, 10});
  play(world, playback, 0.5f);
  CHECK(playback.time() == Approx(0.42).margin(0.03));
}

TEST_CASE("a held frame bears a crate, which sleeps until the playback is gone") {
  const ScratchFolder folder;
  World world;
  const BodyId crate = add_crate(world, {1, 1.25f, 0});
  {
    Playback playback = must(Playback::create(world, slider(folder), {.time = 0.5, .speed = 0}));
    play(world, playback, 2);
    CHECK(state(world, crate).position.y == Approx(1.2).margin(0.005));
    CHECK(world.stats().awake_bodies == 0);
  }
  run(world, 1);
  CHECK(state(world, crate).position.y < -3);
}

TEST_CASE("a played ball breaks a live wall") {
  World world;
  const DestructibleId wall = must(world.add_destructible(
      wall_of_blocks(), {.material = materials::concrete, .position = {0, 1, -1}}));
  add_ground(world);
  Playback playback = must(Playback::create(world, footage().cache));
  play(world, playback, 0.1f);
  CHECK(count_clusters(world, wall) > 1);
}

TEST_CASE("a playback may leave the bodies out, and survives a kill field") {
  World world;
  Playback playback = must(Playback::create(world, footage().cache, {.bodies = false}));
  CHECK(must(world.overlap(Box{{9, 9, 9}}, {})).size() == 144);
  CHECK(playback.frame().scales.back() == 0);
  must(world.add_field({.effect = Kill{}, .region = Region::below(0.5f)}));
  play(world, playback, 1);
  CHECK(must(world.overlap(Box{{99, 99, 99}}, {})).size() ==
        size_t(std::ranges::count(playback.frame().scales, 1.0f)));
}

TEST_CASE("a playback refuses bad numbers, and leaves the world empty") {
  const ScratchFolder folder;
  const Cache cache = slider(folder);
  World world;
  check_error(Playback::create(world, cache, {.pose = {{NAN, 0, 0}}}), "pose");
  check_error(Playback::create(world, cache, {.time = NAN}), "time");
  check_error(Playback::create(world, cache, {.speed = INFINITY}), "speed");
  check_error(Playback::create(world, cache, {.start_after = -1}), "start_after");
  check_error(Playback::create(world, cache, {.start_on_hit = NAN}), "start_on_hit");
  check_error(Playback::create(world, cache, {.material = {.density = -1}}), "density");
  CHECK(must(world.overlap(Sphere{9}, {})).empty());
  Playback playback = must(Playback::create(world, cache));
  check_error(playback.advance(-1), "dt");
  check_error(playback.hand_over_body(0), "no body 0");
  check_error(playback.hand_over_destructible(1), "no destructible 1");
  check_error(playback.hand_over_destructible(0, {.material = {.density = -1}}), "density");
  must(playback.hand_over_destructible(0));
  check_error(playback.hand_over_destructible(0), "handed over");
}

}  // namespace
}  // namespace rubble::test::playback_test
