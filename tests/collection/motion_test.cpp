#include <algorithm>
#include <cmath>
#include <functional>
#include <rubble/player.hpp>

#include "collection/cache_writer.hpp"
#include "core/random.hpp"
#include "samples.hpp"
#include "support/files.hpp"

namespace rubble::test::motion_test {
namespace {

using Frames = std::vector<CacheFrame>;

Quat about(Vec3 axis, float angle) {
  const Vec3 v = axis * std::sin(angle / 2);
  return {v.x, v.y, v.z, std::cos(angle / 2)};
}

Vec3d placed(const Transform& pose, Vec3 point) {
  const Vec3d axis{pose.rotation.x, pose.rotation.y, pose.rotation.z}, v(point);
  const Vec3d twice = 2 * cross(axis, v);
  return v + pose.rotation.w * twice + cross(axis, twice) + Vec3d(pose.position);
}

/// Over the corners of a box.
double farthest_apart(const Transform& a, const Transform& b, Vec3 size = {1, 2, 3}) {
  double most = 0;
  for (int i = 0; i < 8; ++i) {
    const Vec3 corner =
        multiply(size / 2, {i & 1 ? 1.f : -1.f, i & 2 ? 1.f : -1.f, i & 4 ? 1.f : -1.f});
    most = std::max(most, length(placed(a, corner) - placed(b, corner)));
  }
  return most;
}

CacheContents row_of(uint32_t count, float error = 0.001f) {
  return {.fps = 10,
          .destructibles = {{"row", must(Collection::create(bricks(count)))}},
          .error = error};
}

/// The bricks as one cluster, whose middle has this pose.
CacheFrame rigid_row(uint32_t count, const Transform& middle) {
  CacheFrame frame{{}, std::vector<float>(count, 1), std::vector<uint32_t>(count)};
  for (uint32_t i = 0; i < count; ++i)
    frame.transforms.push_back(middle * Transform{{float(i) - float(count - 1) / 2, 0, 0}, {}});
  return frame;
}

Cache record(const CacheContents& contents, const std::function<void(CacheWriter&)>& fill) {
  const ScratchFolder folder;
  CacheWriter writer = must(CacheWriter::create(folder / "a.rcache", contents));
  fill(writer);
  must(writer.finish());
  return must(load_cache(folder / "a.rcache"));
}

Cache record(const CacheContents& contents, const Frames& frames) {
  return record(contents, [&](CacheWriter& writer) {
    for (const CacheFrame& frame : frames) must(writer.add_frame(frame));
  });
}

TEST_CASE("motion: every vertex is within the error, whatever the frames claim") {
  const float error = GENERATE(0.05f, 0.001f, 1e-6f);
  const float far = GENERATE(0.f, 3000.f, 1e8f);
  constexpr uint32_t kPieces = 30;
  const std::vector<Vec3> bodies{{1e-3f, 1e-3f, 1e-3f}, {900, 1, 40}, {1e6f, 1, 1}};
  CacheContents contents = row_of(kPieces, error);
  for (const Vec3 size : bodies) contents.bodies.push_back({"box", Box{size}});

  Random random(7);
  Frames frames;
  for (int f = 0; f < 60; ++f) {
    const auto t = float(f);
    CacheFrame frame = rigid_row(kPieces, {{far + 0.3f * t, 0, 0}, about({0.6f, 0, 0.8f}, t / 3)});
    // One creeps out of the cluster, one leaps about, and one has a sloppy quaternion.
    frame.transforms[3].position.y += t * error / 9;
    frame.transforms[4] = {random.in_cube() * 50, random.rotation()};
    frame.transforms[5].rotation.w *= 1 + 0.004f * float(f % 2);
    frame.scales[6] = 1 - t / 59;
    for (uint32_t i = 20; i < kPieces; ++i) frame.clusters[i] = f / 7 % 2 ? 20 : 0;
    for (uint32_t i = kPieces; i < kPieces + 3; ++i) {
      frame.transforms.push_back({{0, far, t * error / 5}, about({0, 1, 0}, t * t * 1e-6f)});
      frame.scales.push_back(1);
      frame.clusters.push_back(f < 40 ? i : kPieces);
    }
    for (size_t i = 0; i < frame.scales.size(); ++i)
      frame.activities.push_back(Activity(random.below(3)));
    frames.push_back(frame);
  }

  const Cache cache = record(contents, frames);
  CHECK(must(cache.frame(0)).transforms == frames[0].transforms);
  double worst = 0;
  for (uint32_t f = cache.frame_count(); f-- > 0;) {
    const CacheFrame read = must(cache.frame(f)), &given = frames[f];
    REQUIRE((read.scales == given.scales && read.clusters == given.clusters &&
             read.activities == given.activities));
    for (uint32_t i = 0; i < read.scales.size(); ++i)
      worst = std::max(worst, farthest_apart(read.transforms[i], given.transforms[i],
                                             i < kPieces ? Vec3{1, 2, 3} : bodies[i - kPieces]));
  }
  CHECK(worst <= error);
}

TEST_CASE("motion: a cluster of fifty costs less than three pieces, and shows no cracks") {
  const auto tumbling = [](uint32_t count) {
    Frames frames;
    for (int f = 0; f < 300; ++f)
      frames.push_back(rigid_row(
          count, {{0, -0.001f * float(f * f), 0}, about({0, 0.6f, 0.8f}, 0.1f * float(f))}));
    return record(row_of(count), frames);
  };
  const Cache one = tumbling(1), many = tumbling(50);
  CHECK(one.motion_bytes() < 300 * 28 / 5);
  CHECK(many.motion_bytes() < 3 * one.motion_bytes());  // Its longer reach needs finer turns.
  const CacheFrame last = must(many.frame(299));
  for (size_t i = 1; i < 50; ++i)
    CHECK(length(last.transforms[i - 1] * Vec3{0.5f, 1, 1.5f} -
                 last.transforms[i] * Vec3{-0.5f, 1, 1.5f}) < 5e-5f);
}

TEST_CASE("motion: what rests or only trembles holds still, from block to block") {
  Random random(3);
  Frames frames;
  for (int f = 0; f < 2100; ++f) {
    const auto t = float(std::min(f, 10));
    const Vec3 tremble = f > 10 ? random.in_cube() * 2e-5f : Vec3{};
    frames.push_back(rigid_row(4, {Vec3{0.0303f * t, 0, 0} + tremble, about({1, 0, 0}, t / 7)}));
    frames.back().transforms[3] = {{0.1234567f, 8, 9}, about({0, 1, 0}, 1)};
  }
  const Cache cache = record(row_of(4), frames);
  const CacheFrame settled = must(cache.frame(10));
  CHECK(settled.transforms[3] == frames[0].transforms[3]);
  int moved = 0;
  for (uint32_t f = 11; f < 2100; ++f)
    moved += must(cache.frame(f)).transforms != settled.transforms;
  CHECK(moved == 0);
}

TEST_CASE("motion: bonds keep their breaks exactly, and their last samples") {
  constexpr uint32_t kBonds = 200;
  Random random(5);
  CacheBonds now{std::vector<uint8_t>(kBonds), std::vector<float>(kBonds),
                 std::vector<float>(kBonds)};
  std::vector<CacheBonds> given;
  const Cache cache = record(row_of(kBonds + 1), [&](CacheWriter& writer) {
    check_error(writer.set_bonds(0, {{0}, {}, {}}), "1 flags for 200 bonds");
    for (int f = 0; f < 40; ++f) {
      now.broken[random.below(kBonds)] = 1;
      const bool samples = f % 3 == 2;
      for (int i = 0; samples && i < 50; ++i)
        (i % 2 ? now.damage : now.load)[random.below(kBonds)] = float(random.unit());
      must(writer.set_bonds(0, samples ? now : CacheBonds{now.broken, {}, {}}));
      must(writer.add_frame(rigid_row(kBonds + 1, {})));
      given.push_back(now);
    }
  });
  float worst = 0;
  for (uint32_t f = 0; f < 40; ++f) {
    const CacheBonds read = must(cache.bonds(0, f));
    REQUIRE(read.broken == given[f].broken);
    for (size_t i = 0; i < kBonds; ++i)
      worst = std::max({worst, std::abs(read.damage[i] - given[f].damage[i]),
                        std::abs(read.load[i] - given[f].load[i])});
  }
  CHECK(worst < 0.0051f);
  check_error(cache.bonds(1, 0), "no destructible 1");
  check_error(cache.bonds(0, 40), "no frame 40");
}

TEST_CASE("player: events fire once, in order, either way and at any rate") {
  std::vector<CacheEvent> all;
  const Cache cache = record(row_of(2), [&](CacheWriter& writer) {
    for (uint32_t f = 0; f <= 30; ++f) {
      std::vector<CacheEvent> events(f == 12 ? 9000 : f % 4 == 1 ? 0 : 3);  // Over pages.
      for (CacheEvent& event : events)
        all.push_back(event = {.frame = f, .track = f % 2, .tag = uint32_t(all.size())});
      must(writer.add_frame(rigid_row(2, {}), events));
    }
  });
  CHECK(cache.event_count() == all.size());
  CHECK(must(cache.events({12, 1})).size() == 9000);
  CHECK(must(cache.events({13, 1})).empty());

  Player player = must(Player::create(cache));
  CHECK(player.duration() == 3);
  for (const double step : {0.1, -0.1, 0.013, -0.77, 99.0, -1 / 30.0}) {
    std::vector<CacheEvent> fired;
    for (int i = 0; i < 250; ++i) {
      must(player.advance(step));
      fired.insert(fired.end(), player.events().begin(), player.events().end());
    }
    if (step < 0) std::reverse(fired.begin(), fired.end());
    CHECK((fired == all));
  }
  must(player.seek(1.15));
  CHECK(player.events().empty());
  must(player.advance(0.05));
  CHECK(player.events().size() == 9000);
  check_error(player.advance(NAN), "not a number");
  CHECK(player.time() == Approx(1.2));
  check_error(Player::create(record(row_of(1), Frames{})), "no frame 0");
}

TEST_CASE("player: between frames, a spinning cluster follows its true path") {
  const auto truth = [](float t) {
    return rigid_row(9, {{5 * t, 1, 0}, about({0, 0.6f, 0.8f}, 20 * t)});  // 2 rad a frame.
  };
  Frames frames;
  for (int f = 0; f <= 10; ++f) frames.push_back(truth(float(f) / 10));
  Player player = must(Player::create(record(row_of(9), frames)));
  Random random(1);
  double worst = 0;
  for (int i = 0; i < 100; ++i) {
    must(player.seek(random.unit()));
    const CacheFrame expected = truth(float(player.time()));
    for (size_t piece = 0; piece < 9; ++piece)
      worst = std::max(
          worst, farthest_apart(player.frame().transforms[piece], expected.transforms[piece]));
  }
  CHECK(worst < 0.002);
}

TEST_CASE("player: shrinking is smooth, but a cut is a step") {
  Player player = must(Player::create(record(row_of(2), [](CacheWriter& writer) {
    must(writer.add_frame({std::vector<Transform>(2), {1, 1}}));
    must(writer.add_pieces(0, must(Collection::create(bricks(4))), 0, 2));
    must(writer.add_frame({std::vector<Transform>(4), {0, 0.5f, 1, 1}}));
  })));
  must(player.seek(0.05));
  CHECK(player.frame().scales == std::vector<float>{1, 0.75f, 0, 0});
  must(player.advance(0.05));
  CHECK(player.frame().scales == std::vector<float>{0, 0.5f, 1, 1});
}

}  // namespace
}  // namespace rubble::test::motion_test
