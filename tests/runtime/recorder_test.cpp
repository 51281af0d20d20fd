#include "footage.hpp"

#if __has_include(<rubble/fracture.hpp>)
#include <rubble/fracture.hpp>
#endif

namespace rubble::test::recorder_test {
namespace {

TEST_CASE("every corner of every frame is within a millimetre of where the world had it") {
  const Footage& shot = footage();
  REQUIRE(shot.cache.frame_count() == Footage::kFrames);
  const CollectionData& data = shot.cache.contents().destructibles[0].collection.data();
  float worst = 0;
  for (uint32_t index = 0; index < Footage::kFrames; ++index) {
    const CacheFrame frame = must(shot.cache.frame(index));
    const DestructibleState& truth = shot.walls[index];
    for (uint32_t i = 0; i < truth.pieces.size(); ++i) {
      const Transform pose{truth.pieces[i].center, truth.pieces[i].rotation};
      for (const Vec3 corner : data.hulls[i].points.of(data.hull_points))
        worst = std::max(worst, length(frame.transforms[i] * corner - pose * corner));
      REQUIRE((frame.activities[i] == Activity::Anchored) == truth.pieces[i].anchored);
    }
    worst = std::max(worst, length(frame.transforms.back().position - shot.balls[index].position));
    const CacheBonds bonds = must(shot.cache.bonds(0, index));
    for (size_t i = 0; i < truth.bonds.size(); ++i)
      REQUIRE(bool(bonds.broken[i]) == truth.bonds[i].broken_by.has_value());
  }
  CHECK((worst > 0 && worst <= 0.001f));
}

TEST_CASE("things may join a recording late and leave it early") {
  const ScratchFolder folder;
  World world;
  Recorder recorder = must(Recorder::create(folder / "a.rcache", world));
  const BodyId first = add(world, {.position = {5, 0, 0}});
  must(recorder.add("first", first, Sphere{}));
  const auto record = [&](int frames) {
    for (; frames > 0; --frames) {
      must(world.step(kFrame));
      must(recorder.record());
    }
  };
  must(recorder.record());
  record(9);
  const DestructibleId late = must(world.add_destructible(boxes(even_cuts({2, 1, 1}, {2, 1, 1}))));
  must(recorder.add("late", late));
  must(recorder.add("second", add(world, {.position = {-5, 0, 0}}), Box{}));
  record(5);
  must(world.damage({.radius = 2}));
  must(world.remove(first));
  record(5);
  const Vec3 center = must(world.piece(late, 1)).center;
  must(world.remove(late));
  record(5);
  must(recorder.finish());

  const Cache cache = must(load_cache(folder / "a.rcache"));
  REQUIRE(cache.frame_count() == 25);
  CHECK(cache.contents().destructibles[0].first_frame == 10);
  CHECK(cache.contents().bodies[1].first_frame == 10);
  const std::pair<uint32_t, std::vector<float>> expected[] = {
      {9, {0, 0, 1, 0}}, {10, {1, 1, 1, 1}}, {15, {1, 1, 0, 1}}, {20, {0, 0, 0, 1}}};
  for (const auto& [frame, scales] : expected) CHECK(must(cache.frame(frame)).scales == scales);
  CHECK(length(must(cache.frame(19)).transforms[1].position - center) < 0.001f);
  CHECK(must(cache.frame(9)).transforms[2].position.x == Approx(5).margin(0.001));
  CHECK(must(cache.frame(24)).transforms[3].position.x == Approx(-5).margin(0.001));
  const std::vector<CacheEvent> events = must(cache.events({0, 25}));
  REQUIRE(events.size() == 1);
  CHECK((events[0].frame == 15 && events[0].bond == 0 && events[0].track < 2));
}

TEST_CASE("a recording keeps its time and its events, whatever the world's step") {
  const int rate = GENERATE(30, 60, 100, 240);
  CAPTURE(rate);
  const ScratchFolder folder;
  World world;
  const DestructibleId wall = must(world.add_destructible(wall_of_blocks(), kWall));
  const BodyId rail =
      add(world, {.motion = Motion::Kinematic, .position = {0, 50, 0}, .velocity = {1, 0, 0}});
  add(world, kBall);
  Recorder recorder = must(Recorder::create(folder / "a.rcache", world));
  must(recorder.add("wall", wall));
  must(recorder.add("rail", rail, Sphere{}));
  must(recorder.record());
  for (int step = 0; step < rate / 2; ++step) {
    must(world.step(1.0f / float(rate)));
    must(recorder.record());
    must(recorder.record());  // Adds nothing.
  }
  must(recorder.finish());

  const Cache cache = must(load_cache(folder / "a.rcache"));
  REQUIRE(cache.frame_count() == 31);
  for (uint32_t frame = 0; frame < 31; ++frame)
    CHECK(must(cache.frame(frame)).transforms.back().position.x ==
          Approx(frame / 60.0).margin(rate % 60 == 0 ? 0.001 : 0.001 + 0.5 / rate));
  const auto breaks =
      std::ranges::count(must(cache.events({0, 31})), CacheEvent::Kind::Break, &CacheEvent::kind);
  CHECK((breaks > 0 && size_t(breaks) == count_broken(world, wall)));
}

TEST_CASE("a recorder refuses what it cannot record, and leaves no file unless it finishes") {
  const ScratchFolder folder;
  World world;
  const BodyId body = add(world, {});
  check_error(Recorder::create(folder / "a.rcache", world, {.fps = 0}), "fps");
  check_error(Recorder::create(folder / "a.rcache", world, {.error = -1}), "error");
  {
    Recorder recorder = must(Recorder::create(folder / "a.rcache", world));
    CHECK_FALSE(recorder.add("stale", DestructibleId{}));
    CHECK_FALSE(recorder.add("stale", BodyId{}, Sphere{}));
    check_error(recorder.add("flat", body, Box{{1, 0, 1}}), "flat");
    must(recorder.add("ball", body, Sphere{}));
    check_error(recorder.add("again", body, Sphere{}), "already");
    must(recorder.record());
  }
  CHECK(std::filesystem::is_empty(folder.path()));
}

#if __has_include(<rubble/fracture.hpp>)
TEST_CASE("a recording follows cuts, unless their step is missed") {
  const bool misses = GENERATE(false, true);
  const ScratchFolder folder;
  World world({.gravity = {}});
  const DestructibleId pane =
      must(world.add_destructible(must(fracture(must(to_mesh(Box{{1, 1, 0.006f}})), {.pieces = 1})),
                                  {.material = materials::glass, .cutting = {.pieces = 30}}));
  add(world, {.shape = Sphere{0.04f},
              .material = {.density = 7800},
              .position = {0, 0, -0.2f},
              .velocity = {0, 0, 20}});
  Recorder recorder = must(Recorder::create(folder / "a.rcache", world, {.fps = 20}));
  must(recorder.add("pane", pane));
  must(recorder.record());
  if (misses) {
    run(world, 0.2f);
    check_error(recorder.record(), "after every step");
    return;
  }
  for (int step = 0; step < 12; ++step) {
    must(world.step(kFrame));
    must(recorder.record());
  }
  must(recorder.finish());
  check_error(recorder.record(), "already finished");
  const CacheFrame last = must(must(load_cache(folder / "a.rcache")).frame(4));
  REQUIRE(last.scales.size() > 10);
  REQUIRE(std::ranges::equal(last.scales, world.piece_scales(pane)));
  for (size_t i = 0; i < last.scales.size(); ++i)
    CHECK(length(last.transforms[i].position - world.piece_transforms(pane)[i].position) <= 0.001f);
}
#endif

}  // namespace
}  // namespace rubble::test::recorder_test
