#include <rubble/playback.hpp>

#include "footage.hpp"

namespace rubble::test::hand_over_test {
namespace {

float percentile(std::vector<float> values, float share) {
  std::ranges::sort(values);
  return values.at(size_t(share * float(values.size() - 1)));
}

TEST_CASE("a world takes back the state that another gave") {
  const DestructibleState& given = footage().walls[12];
  World world;
  const DestructibleId id = must(world.add_destructible(wall_of_blocks(), kWall, given));
  const DestructibleState taken = state_of(world, id);
  REQUIRE(count_clusters(world, id) > 3);
  for (size_t i = 0; i < given.pieces.size(); ++i) {
    const PieceState &a = given.pieces[i], &b = taken.pieces[i];
    CHECK(length(a.center - b.center) + length(a.velocity - b.velocity) +
              length(a.angular_velocity - b.angular_velocity) <
          1e-4f);
    CHECK((a.fixed == b.fixed && a.anchored == b.anchored));
  }
  for (size_t i = 0; i < given.bonds.size(); ++i)
    CHECK((given.bonds[i].broken_by == taken.bonds[i].broken_by &&
           given.bonds[i].damage == taken.bonds[i].damage));
}

TEST_CASE("a state with a piece missing has the clusters that its bonds allow") {
  const Collection row = boxes(even_cuts({3, 1, 1}, {3, 1, 1}));
  DestructibleState given{{{.center = {-1, 0, 0}}, {.removed = true}, {.center = {5, 0, 0}}},
                          {{}, {}}};
  World world;
  const DestructibleId id = must(world.add_destructible(row, {}, given));
  CHECK((count_clusters(world, id) == 2 && count_broken(world, id) == 2));
  CHECK(must(world.overlap(Sphere{0.1f}, {{5, 0, 0}})) == std::vector<BodyOrPiece>{{id, 2}});
  CHECK(must(world.overlap(Sphere{0.1f}, {})).empty());

  const uint64_t hash = world.state_hash();
  check_error(world.add_destructible(row, {}, {}), "the collection has 3 and 2");
  given.bonds[1].damage = 1;
  check_error(world.add_destructible(row, {}, given), "bond 1: damage");
  given.pieces[2].velocity.x = NAN;
  check_error(world.add_destructible(row, {}, given), "piece 2: the velocity");
  CHECK(world.state_hash() == hash);
}

TEST_CASE("a hand-over has the recorded bonds and velocities, at any frame") {
  const Footage& shot = footage();
  const Transform pose{{3, 0, -2}, about({0, 1, 0}, 0.7f)};
  std::vector<float> errors, spin_errors;
  for (uint32_t frame = 0; frame < Footage::kFrames; ++frame) {
    CAPTURE(frame);
    World world;
    Playback playback =
        must(Playback::create(world, shot.cache, {.pose = pose, .time = frame / 60.0}));
    const DestructibleState live = state_of(world, must(playback.hand_over_destructible(0, kWall)));
    const DestructibleState& truth = shot.walls[frame];
    for (size_t i = 0; i < truth.bonds.size(); ++i)
      REQUIRE(live.bonds[i].broken_by == truth.bonds[i].broken_by);
    for (size_t i = 0; i < truth.pieces.size(); ++i) {
      const PieceState &piece = live.pieces[i], &was = truth.pieces[i];
      REQUIRE(length(piece.center - pose * was.center) < 0.0011f);
      REQUIRE((piece.fixed == was.fixed && piece.anchored == was.anchored));
      if (was.fixed || frame == 0) continue;
      errors.push_back(length(piece.velocity - pose.rotation * was.velocity));
      spin_errors.push_back(length(piece.angular_velocity - pose.rotation * was.angular_velocity));
    }
    // Also in the frames just before and after its hits.
    const BodyState ball = state(world, must(playback.hand_over_body(0, kBall)));
    CHECK(length(ball.velocity - pose.rotation * shot.balls[frame].velocity) <
          0.01f * length(kBall.velocity));
  }
  REQUIRE(errors.size() > 200);
  CHECK(percentile(errors, 0.5f) < 0.03f);
  CHECK(percentile(errors, 0.95f) < 0.15f);
  CHECK(percentile(spin_errors, 0.5f) < 0.3f);
}

TEST_CASE("a body that spins far from its origin stays in place after a hand-over") {
  const ScratchFolder folder;
  const BodyOptions top{.shape = Compound{{{Box{}, {2, 0, 0}}}},
                        .velocity = {0, 0, 60},
                        .angular_velocity = {0, 30, 0}};
  World source({.gravity = {}}), world({.gravity = {}});
  Recorder recorder = must(Recorder::create(folder / "top.rcache", source));
  must(recorder.add("top", add(source, top), top.shape));
  for (int frame = 0; frame < 20; ++frame) {
    must(recorder.record());
    must(source.step(kFrame));
  }
  must(recorder.finish());
  Playback playback =
      must(Playback::create(world, must(load_cache(folder / "top.rcache")), {.time = 10 * kFrame}));
  const BodyState live = state(world, must(playback.hand_over_body(0, {})));
  CHECK(length(live.velocity + cross(live.angular_velocity, live.rotation * Vec3{2, 0, 0})) < 0.1f);
}

TEST_CASE("after a hand-over, debris flies on as it did") {
  const Footage& shot = footage();
  const uint32_t frame = GENERATE(5u, 6u, 7u, 12u);
  CAPTURE(frame);
  World world;
  add_ground(world);
  Playback playback = must(Playback::create(world, shot.cache));
  for (uint32_t step = 0; step < frame; ++step) {
    must(playback.advance(kFrame));
    must(world.step(kFrame));
  }
  const DestructibleId wall = must(playback.hand_over_destructible(0, kWall));
  const BodyId ball = must(playback.hand_over_body(0, kBall));
  CHECK(std::ranges::count(playback.frame().scales, 0.0f) == 145);
  for (int step = 0; step < 10; ++step) {
    must(playback.advance(kFrame));
    must(world.step(kFrame));
  }
  std::vector<float> errors;
  const std::vector<PieceState> pieces = pieces_of(world, wall);
  for (size_t i = 0; i < pieces.size(); ++i)
    if (const PieceState& was = shot.walls[frame + 10].pieces[i]; !was.fixed)
      errors.push_back(length(pieces[i].center - was.center));
  CHECK(percentile(errors, 0.5f) < 0.02f);
  CHECK(length(state(world, ball).position - shot.balls[frame + 10].position) < 0.05f);
}

TEST_CASE("a handed-over ruin keeps its anchors until they are released, and gains no others") {
  World world;
  add_ground(world);
  must(world.add_field({.effect = Anchor{}, .region = Region::below(0.5f)}));
  run(world, kFrame);
  Playback playback = must(Playback::create(world, footage().cache, {.time = 99}));
  const DestructibleId wall = must(playback.hand_over_destructible(0, kWall));
  const size_t broken = count_broken(world, wall);
  run(world, 1);
  const auto anchored = [&] {
    return std::ranges::count(pieces_of(world, wall), true, &PieceState::anchored);
  };
  CHECK((anchored() == 12 && count_broken(world, wall) == broken));

  add(world, {.shape = kBall.shape,
              .material = kBall.material,
              .position = {-0.6f, 0.7f, -1},
              .velocity = kBall.velocity});
  const size_t clusters = count_clusters(world, wall);
  run(world, 0.2f);
  CHECK(count_clusters(world, wall) > clusters);
  must(world.add_field({.effect = Release{}}));
  run(world, kFrame);
  CHECK(anchored() == 0);
}

}  // namespace
}  // namespace rubble::test::hand_over_test
