// Snapshots, against the same world left to run.
#include <functional>
#include <rubble/snapshot.hpp>

#include "blocks.hpp"
#include "core/container.hpp"
#include "core/hash.hpp"
#include "rigs.hpp"
#include "support/files.hpp"
#if __has_include(<rubble/fracture.hpp>)
#include <rubble/fracture.hpp>
#endif

namespace rubble::test::snapshot_test {
namespace {

/// What a program does before the step with this number.
using Script = std::function<void(World&, int step)>;

const DestructibleId kFirstDestructible{0, 1};

void hold_base(World& world) {
  must(world.add_field({.effect = Anchor{}, .region = Region::below(0.05f)}));
}

BodyId fire(World& world, Vec3 from, float speed, float radius = 0.15f) {
  return add(world, {.shape = Sphere{radius},
                     .material = {.density = 7800},
                     .position = from,
                     .velocity = {0, 0, speed},
                     .contact_events = true});
}

/// Waves and their tails, like instances, damage, orders and debris control.
Script siege() {
  return [wall = boxes(even_cuts({4, 3, 0.3f}, {30, 22, 2}))](World& world, int step) {
    const auto add_wall = [&](float x) {
      must(world.add_destructible(
          wall, {.position = {x, 1.5f, 0},
                 .zones = {{.region = Region::sphere(1), .material = materials::brick}},
                 .debris = {.after_break = 0.3f, .shrink_time = 0.2f}}));
    };
    if (step == 0) {
      add_ground(world);
      hold_base(world);
      add_wall(0);
      add_wall(6);
      fire(world, {0, 1.7f, -1}, 30);
    }
    if (step == 12) add_wall(12);
    if (step == 14) must(world.damage({.position = {6, 1, 0}, .radius = 0.4f, .amount = 0.6f}));
    if (step == 20) must(world.remove_pieces(kFirstDestructible, std::array{40u, 41u}));
    if (step == 25)
      must(world.set_options({.executor = world.options().executor, .max_debris = 20}));
    if (step == 30) fire(world, {6, 1, -1}, 30);
  };
}

/// Standing loads that take many steps to solve, a collapse, and sleep.
Script collapse() {
  return [beam = boxes(even_cuts({9, 0.2f, 1}, {60, 2, 6})),
          crate = boxes(even_cuts({1, 1, 1}, {3, 3, 3}))](World& world, int step) {
    if (step == 0) {
      add_ground(world);
      must(world.add_destructible(beam, {.position = {4.5f, 0.8f, 0}}));
      must(world.add_field({.effect = Anchor{}, .region = Region::box({0.2f, 4, 4})}));
      must(world.add_destructible(crate, {.position = {0, 0.5f, 4}, .damage_thresholds = {50}}));
    }
    if (step == 45) fire(world, {0, 0.5f, 3}, 10);
    if (step == 60) must(world.shift_origin({3, 0, 1}));
  };
}

/// Every kind of shape, joints, sensors, kinematic bodies and fields with values.
Script workshop() {
  return [](World& world, int step) {
    const BodyId paddle{0, 1};
    if (step == 0) {
      add(world, {.shape = Box{{3, 0.2f, 3}}, .motion = Motion::Kinematic});
      add(world, {.shape = HeightField{3, {0, 0, 0, 0, -0.3f, 0, 0, 0, 0}, {12, 12}},
                  .motion = Motion::Static});
      add(world,
          {.shape = Sphere{1}, .motion = Motion::Static, .position = {0, 1, 0}, .sensor = true});
      const WreckingBall crane(world, {.count = 6, .length = 3, .top = {0, 4.5f, 0}});
      Random random(3);
      const std::vector<Shape> shapes{
          Sphere{0.2f},
          Box{{0.4f, 0.3f, 0.2f}},
          Capsule{0.1f, 0.4f},
          random_rock(random, 0.3f),
          TaperedCapsule{0.15f, 0.1f, 0.3f},
          TriangleMesh(must(to_mesh(Box{{0.3f, 0.3f, 0.3f}}))),
          Compound{{{Sphere{0.15f}, {0.2f, 0, 0}}, {Box{{0.3f, 0.1f, 0.1f}}}}}};
      BodyId last;
      for (int i = 0; i < 42; ++i) {
        const Vec3 at{float(i % 6) * 0.7f - 2, 0.6f, float(i / 6) * 0.7f - 2};  // NOLINT
        const BodyId body =
            add(world, {.shape = shapes[i % shapes.size()],
                        .material = {.restitution = 0.3f, .rolling_resistance = 0.02f},
                        .position = at,
                        .damping = {0.1f, 0.1f}});
        if (i % 12 == 1)
          join(world, {.type = HingeJoint{{1, 0, 0}, {-1, 1}},
                       .a = last,
                       .b = body,
                       .anchor = at,
                       .motor = {1, 20},
                       .break_force = 9000});
        last = body;
      }
      must(world.add_field(
          {.effect = Drag{values::falloff(Region::sphere(4)) + values::curve({{0, 0}, {1, 2}}),
                          values::vortex(2, {1, 3, 0}) + values::vector_noise({.rate = 2})},
           .end = 1,
           .velocity = {1, 0, 0}}));
      must(world.add_field(
          {.effect = Disable{}, .region = Region::sphere(0.3f, {1.5f, 0.5f, -2}), .start = 0.1}));
      must(world.add_field(
          {.effect = Kill{}, .region = Region::sphere(0.6f, {-2, 0.3f, 2}), .start = 0.4}));
      must(world.add_field({.effect = Explosion{.speed = 3}, .start = 0.8}));
    }
    if (step < 40) must(world.set_target(paddle, {{0, 0.01f * float(step), 0}}));
    if (step == 33) fire(world, {0, 1, -3}, 8);
  };
}

std::vector<Script> scripts() {
  std::vector<Script> all{siege(), collapse(), workshop()};
#if __has_include(<rubble/fracture.hpp>)
  const Collection pane = must(fracture(must(to_mesh(Box{{1.2f, 1, 0.006f}})), {.pieces = 3}));
  all.emplace_back([pane](World& world, int step) {
    if (step == 0) {
      add_ground(world);
      hold_base(world);
      must(world.add_destructible(pane, {.material = materials::glass,
                                         .position = {0, 0.5f, 0},
                                         .scale = {1, 1, 1.5f},
                                         .cutting = {.pieces = 30}}));
    }
    if (step % 15 == 0) fire(world, {0.01f * float(step) - 0.4f, 0.2f, -0.3f}, 15, 0.04f);
  });
#endif
  return all;
}

/// Of all that a program can see after a step.
uint64_t trace_of(const World& world) {
  const Events& e = world.events();
  const std::array<uint64_t, 12> seen{
      world.state_hash(), e.breaks.size(),       e.removals.size(),   e.contacts.size(),
      e.overlaps.size(),  e.joint_breaks.size(), e.collisions.size(), e.trails.size(),
      e.sleeps.size(),    e.cuts.size(),         world.stats().pairs, world.moved().size()};
  return hash_bytes(seen.data(), sizeof seen);
}

/// Snapshots fall between what the program does and the step, so that it is still pending.
struct Film {
  static constexpr int kSteps = 90;

  explicit Film(const Script& script) {
    for (int step = 0; step < kSteps; ++step) {
      script(world, step);
      snapshots.push_back(world.snapshot());
      must(world.step(kFrame));
      traces.push_back(trace_of(world));
    }
  }

  /// The first step that differs, or `end`.
  int replay(World& other, const Script& script, int first, int end) const {
    for (int step = first; step < end; ++step) {
      if (step > first) script(other, step);
      must(other.step(kFrame));
      if (trace_of(other) != traces[step]) return step;
    }
    return end;
  }

  World world;
  std::vector<Snapshot> snapshots;
  std::vector<uint64_t> traces;
};

Snapshot through_bytes(const Snapshot& snapshot, const SnapshotOptions& options = {}) {
  return must(decode_snapshot(must(encode_snapshot(snapshot)), options));
}

/// The same file with one array's bytes changed, and its checksums made good.
std::vector<uint8_t> with_change(std::span<const uint8_t> file, const std::string& name,
                                 const std::function<void(std::span<std::byte>)>& change) {
  const ContainerReader reader = must(ContainerReader::open(file, "file", FileKind::Snapshot));
  std::vector<uint8_t> changed;
  ContainerWriter writer = ContainerWriter::create(changed, FileKind::Snapshot);
  for (const std::string& each : reader.names()) {
    Array array = must(reader.read_array(each));
    if (each == name)
      std::visit([&](auto& values) { change(std::as_writable_bytes(std::span(values))); },
                 array.values);
    writer.append(each, view_of(array));
  }
  must(writer.finish());
  return changed;
}

TEST_CASE("a world that is restored before every step goes on bit for bit", "[snapshot]") {
  for (const Script& script : scripts()) {
    const Film film(script);
    World other(
        {.executor = make_executor(2), .simd = Simd::Portable, .broad_phase = SpatialIndex::Grid});
    for (int step = 0; step < Film::kSteps; ++step) {
      const std::shared_ptr<Executor> executor = other.options().executor;
      script(other, step);
      must(other.restore(other.snapshot()));
      REQUIRE(film.replay(other, script, step, step + 1) == step + 1);
      REQUIRE(other.options().executor == executor);
    }
  }
}

TEST_CASE("a world rolls back, from memory or from a file, and repeats itself", "[snapshot]") {
  for (const Script& script : scripts()) {
    Film film(script);
    must(film.world.restore(film.snapshots[4]));
    CHECK(film.world.time() == film.snapshots[4].time());
    CHECK(film.replay(film.world, script, 4, 40) == 40);
    for (const int first : {0, 3, 5, 14, 20, 32, 47, 70}) {
      World other;
      must(other.restore(through_bytes(film.snapshots[first])));
      // A collection that the program adds later would not be shared with the file's copy.
      const int end = first + (first > 5 ? 20 : 6);
      CHECK(film.replay(other, script, first, end) == end);
    }
  }
}

TEST_CASE("without its caches, a snapshot keeps poses, bonds and handles", "[snapshot]") {
  for (const Script& script : scripts()) {
    const Film film(script);
    World exact, rough;
    must(exact.restore(film.snapshots[35]));
    const auto file = must(encode_snapshot(film.snapshots[35]));
    const auto foreign = with_change(file, "solver.build", [](auto bytes) { bytes[0] = {}; });
    must(rough.restore(must(decode_snapshot(foreign))));
    CHECK(must(encode_snapshot(rough.snapshot())) != file);
    CHECK(must(encode_snapshot(rough.snapshot())) ==
          must(encode_snapshot(must(decode_snapshot(file, {.exact = false})))));

    for (const float slack : {1e-4f, 0.02f}) {
      CHECK(rough.time() == exact.time());
      for (uint32_t index = 0; index < 60; ++index) {
        for (const uint32_t generation : {1, 2, 3}) {
          const Result<BodyState> a = exact.body({index, generation}),
                                  b = rough.body({index, generation});
          REQUIRE(a.ok() == b.ok());
          if (a) CHECK(length(a->position - b->position) < slack);
          if (a) CHECK(a->mass == Approx(b->mass));
          const Result<JointState> c = exact.joint({index, generation}),
                                   d = rough.joint({index, generation});
          REQUIRE(c.ok() == d.ok());
          if (c) CHECK(std::abs(c->position - d->position) < 10 * slack);
        }
        const DestructibleId id{index, 1};
        const std::vector<PieceState> a = pieces_of(exact, id), b = pieces_of(rough, id);
        REQUIRE(a.size() == b.size());
        // Waves that were under way go on only in the exact world.
        const bool alike = std::ranges::equal(exact.broken_bonds(id), rough.broken_bonds(id));
        CHECK((alike || slack > 1e-3f));
        float furthest = 0;
        for (size_t i = 0; i < a.size(); ++i)
          if (!a[i].removed && !b[i].removed)
            furthest = std::max(furthest, length(a[i].center - b[i].center) +
                                              float(alike && a[i].fixed != b[i].fixed));
        CHECK(furthest < slack);
      }
      must(exact.step(0.001f));
      must(rough.step(0.001f));
      CHECK(rough.events().overlaps.size() == exact.events().overlaps.size());
    }
  }
}

TEST_CASE("a resumed anchor still lets go, and stale handles stay stale", "[snapshot]") {
  World world;
  const BodyId gone = add(world, {});
  must(world.remove(gone));
  const DestructibleId block = must(world.add_destructible(boxes(even_cuts({1, 1, 1}, {2, 2, 2}))));
  const FieldId anchor = must(world.add_field({.effect = Anchor{}}));
  run(world, 0.1f);
  must(world.restore(through_bytes(world.snapshot(), {.exact = false})));
  run(world, 0.1f);
  CHECK(must(world.piece(block, 0)).fixed);
  for (int i = 0; i < 3; ++i) CHECK(add(world, {.position = {5.f + 2.f * float(i), 0, 0}}) != gone);
  must(world.remove(anchor));
  run(world, 0.5f);
  CHECK(must(world.piece(block, 0)).velocity.y == Approx(-0.5f * kGravity));
}

TEST_CASE("a saved game can leave the game's own assets out", "[snapshot]") {
  const Collection wall = boxes(even_cuts({4, 3, 0.3f}, {8, 6, 1}));
  World world;
  const DestructibleId id = must(world.add_destructible(wall));
  const ScratchFolder folder;
  must(save_snapshot(world.snapshot(), folder / "whole.rsnap"));
  must(save_snapshot(world.snapshot(), folder / "lean.rsnap", {.assets = {wall}}));
  CHECK(file_size(folder / "lean.rsnap") < file_size(folder / "whole.rsnap"));
  check_error(
      load_snapshot(folder / "lean.rsnap", {.assets = {boxes(even_cuts({4, 3, 0.4f}, {8, 6, 1}))}}),
      "lean.rsnap: collection 0 was left out");
  must(world.restore(must(load_snapshot(folder / "lean.rsnap", {.assets = {wall}}))));
  CHECK(&must(world.collection(id)).data() == &wall.data());
  check_error(load_collection(folder / "whole.rsnap"), "this is a snapshot");
  check_error(world.restore({}), "empty");
}

TEST_CASE("a damaged snapshot is refused, and nonsense in it does no harm", "[snapshot]") {
  World world;
  workshop()(world, 0);
  must(world.add_destructible(boxes(even_cuts({1, 1, 1}, {2, 2, 2})),
                              {.position = {5, 0.5f, 0}, .zones = {{}}}));
  hold_base(world);
  run(world, 0.2f);
  must(world.damage({}));
  const std::vector<uint8_t> file = must(encode_snapshot(world.snapshot()));
  CHECK(file == must(encode_snapshot(through_bytes(world.snapshot()))));

  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<uint8_t> damaged = file;
    const uint32_t place = random.below(uint32_t(file.size()));
    CHECK_FALSE(decode_snapshot(std::span(file).first(place)).ok());
    damaged[place] ^= uint8_t(1 + random.below(255));
    CHECK_FALSE(decode_snapshot(damaged).ok());
  }

  int refused = 0;
  const std::vector<uint8_t> lean = must(encode_snapshot(world.snapshot(), {.exact = false}));
  for (const std::string& name :
       must(ContainerReader::open(lean, "file", FileKind::Snapshot)).names()) {
    const auto scramble = [&](std::span<std::byte> bytes) {
      for (size_t i = 0; i < std::min<size_t>(bytes.size(), 3); ++i)
        bytes[random.below(uint32_t(bytes.size()))] = std::byte(random.below(256));
    };
    const Result<Snapshot> snapshot = decode_snapshot(with_change(lean, name, scramble));
    refused += !snapshot;
    if (!snapshot) continue;
    must(world.restore(*snapshot));
    must(world.step(kFrame));
  }
  CHECK(refused > 20);
}

}  // namespace
}  // namespace rubble::test::snapshot_test
