// The bridge between the game's thread and its worlds. The `thread` preset runs these under
// ThreadSanitizer.
#include <future>
#include <rubble/scene.hpp>
#include <rubble/snapshot.hpp>
#include <thread>

#include "runtime/footage.hpp"

namespace rubble::test::scene_test {
namespace {

const BodyOptions kGround{.shape = Plane{}, .motion = Motion::Static};
const Field kFooting{.effect = Anchor{}, .region = Region::below(0.05f)};

/// A job system that gives each task a thread.
struct Jobs {
  std::vector<std::jthread> threads;

  SceneOptions options(Threading threading, Buffering buffering) {
    return {
        .max_steps = 1000,
        .threading = threading,
        .buffering = buffering,
        .launch = [this](std::function<void()> task) { threads.emplace_back(std::move(task)); }};
  }
};

void frame(Scene& scene, float dt = kFrame) {
  must(scene.start_frame(dt));
  must(scene.end_frame());
}

uint64_t hash_of(Scene& scene, SceneWorld& world) {
  uint64_t hash = 0;
  must(world.run([&](World& own, Handles&) { return hash = own.state_hash(), Result<void>(); }));
  must(scene.flush());
  return hash;
}

/// The same game for a World and a SceneWorld: a wall is shot while crates come and go.
struct Game {
  DestructibleId wall;
  std::vector<BodyId> crates;

  void play(auto& world, int step) {
    if (step == 0) {
      must(world.add_body(kGround));
      wall = must(world.add_destructible(wall_of_blocks(), kWall));
      must(world.add_field(kFooting));
      must(world.add_body(kBall));
    }
    if (step % 3 == 0)
      crates.push_back(must(world.add_body(
          {.shape = Box{{0.3f, 0.3f, 0.3f}}, .position = {0.4f * float(step % 7), 1, -1}})));
    if (step % 5 == 4) must(world.apply_impulse(crates.back(), {0, 30, 60}, {0, 1, -1}));
    if (step % 9 == 8) {
      must(world.remove(crates.front()));
      crates.erase(crates.begin());
    }
    if (step == 20) must(world.set_options({.gravity = {0, -12, 1}}));
    if (step == 30) must(world.damage({.position = {-0.7f, 1.8f, 0}, .radius = 0.3f}));
  }
};

TEST_CASE("every threading and buffering gives the bits of a plain world", "[scene]") {
  constexpr int kSteps = 60;
  World plain;
  Game reference;
  size_t breaks = 0;
  for (int step = 0; step < kSteps; ++step) {
    reference.play(plain, step);
    must(plain.step(kFrame));
    breaks += plain.events().breaks.size();
  }
  REQUIRE(breaks > 20);

  for (const Threading threading : {Threading::Caller, Threading::Tasks, Threading::Thread})
    for (const Buffering buffering : {Buffering::Single, Buffering::Double, Buffering::Triple}) {
      CAPTURE(int(threading), int(buffering));
      Jobs jobs;
      SceneOptions options = jobs.options(threading, buffering);
      options.world.executor = make_executor(2);
      Scene scene = must(Scene::create(options));
      SceneWorld& world = scene.world();
      Game game;
      size_t seen = 0, errors = 0;
      for (int step = 0; step < kSteps; ++step) {
        game.play(world, step);
        must(scene.start_frame(kFrame));
        must(world.cast_ray({{0, 1, -5}, {0, 0, 1}, 20, 8}));
        must(world.sweep(Sphere{0.2f}, {}, {{0, 5, -1}, {0, -1, 0}}));
        must(world.overlap(Box{{3, 3, 3}}, {}));
        must(scene.end_frame());
        seen += world.events().breaks.size();
        errors += world.errors().size();
      }
      CHECK(hash_of(scene, world) == plain.state_hash());
      CHECK(seen + world.events().breaks.size() == breaks);
      CHECK(errors + world.errors().size() == 0);

      const Ray ray{{0.3f, 0.4f, 5}, {0, 0, -1}, 20, 4};
      const auto ours = must(world.cast_ray(ray)), theirs = must(plain.cast_ray(ray));
      REQUIRE(ours.size() == theirs.size());
      for (size_t i = 0; i < ours.size(); ++i)
        CHECK(ours[i].distance == Approx(theirs[i].distance).margin(1e-4));
    }
}

TEST_CASE("poses lie between the last two steps, whatever the frame rate", "[scene]") {
  const Buffering buffering = GENERATE(Buffering::Single, Buffering::Double);
  const float dt = GENERATE(1.0f / 144, 1.0f / 60, 1.0f / 25);
  Scene scene = must(Scene::create({.world = {.gravity = {}}, .buffering = buffering}));
  SceneWorld& world = scene.world();
  const BodyId smooth = must(world.add_body({.velocity = {3, 0, 0}}));
  const BodyId stepped =
      must(world.add_body({.position = {0, 5, 0}, .velocity = {3, 0, 0}}, {.interpolate = false}));
  for (int frames = 1; frames <= 40; ++frames) {
    frame(scene, dt);
    const float shown = dt * float(frames - (buffering == Buffering::Double)) - kFrame;
    if (shown < 0.001f) continue;
    CHECK(must(world.pose(smooth)).position.x == Approx(3 * shown).margin(1e-3));
    CHECK(must(world.pose(stepped)).position.x == Approx(3 * world.time()).margin(1e-3));
  }
}

TEST_CASE("only what moved is sent back, and only to proxies that want it", "[scene]") {
  Scene scene = must(Scene::create({}));
  SceneWorld& world = scene.world();
  must(world.add_body(kGround));
  for (int i = 0; i < 50; ++i)
    must(world.add_body({.shape = Box{}, .position = {2.0f * float(i), 0.5f, 0}}));
  for (int i = 0; i < 90; ++i) frame(scene);
  CHECK(world.stats().synced == 0);
  CHECK(world.moved().empty());

  int tag = 0;
  const BodyId wanted =
      must(world.add_body({.position = {0, 9, 5}}, {.user = &tag, .state = true}));
  const BodyId unwanted =
      must(world.add_body({.position = {5, 9, 5}}, {.poses = false, .queries = false}));
  CHECK(world.user(wanted) == &tag);
  CHECK_FALSE(world.pose(wanted));
  frame(scene);
  CHECK(world.added().size() == 2);
  for (int i = 0; i < 5; ++i) frame(scene);
  CHECK(world.stats().synced == 1);
  REQUIRE(world.moved().size() == 1);
  CHECK(world.moved()[0] == wanted);
  CHECK(must(world.body(wanted)).velocity.y == Approx(-6 * kFrame * kGravity).epsilon(0.01));
  CHECK_FALSE(world.pose(unwanted));
  CHECK(must(world.overlap(Box{{20, 4, 4}}, {{0, 9, 5}})) == std::vector<BodyOrPiece>{wanted});

  must(world.remove(wanted));
  CHECK(world.user(wanted) == nullptr);
  CHECK(must(world.overlap(Box{{20, 4, 4}}, {{0, 9, 5}})).empty());
  CHECK_FALSE(world.set_velocity(wanted, {}));
}

TEST_CASE("triple buffering never waits, and never shows half a frame", "[scene]") {
  Scene scene = must(Scene::create({.world = {.gravity = {}}, .buffering = Buffering::Triple}));
  SceneWorld& world = scene.world();
  std::vector<BodyId> row(40);
  for (size_t i = 0; i < row.size(); ++i)
    row[i] = must(world.add_body({.position = {0, 2.0f * float(i), 0}, .velocity = {1, 0, 0}}));
  must(scene.flush());

  // If a frame waited for physics, it would wait for ever.
  std::promise<void> gate;
  const std::future<void> opened = gate.get_future();
  must(world.run([&](World&, Handles&) { return opened.wait(), Result<void>(); }));
  for (int i = 0; i < 20; ++i) frame(scene);
  CHECK(world.time() == 0);
  CHECK(world.stats().backlog == 8);
  CHECK(world.stats().dropped == Approx(12 * kFrame));
  CHECK(must(world.cast_ray({{0, 0, -5}, {0, 0, 1}})).size() == 1);
  gate.set_value();

  while (world.time() < 1) {
    frame(scene);
    const float x = must(world.pose(row[0])).position.x;
    REQUIRE(std::ranges::all_of(row, [&](BodyId b) { return world.pose(b)->position.x == x; }));
    std::this_thread::yield();
  }
}

TEST_CASE("a job system that never gets round to a task does not hang the game", "[scene]") {
  std::vector<std::function<void()>> shelved;
  {
    Scene scene = must(
        Scene::create({.threading = Threading::Tasks, .launch = [&](std::function<void()> task) {
                         shelved.push_back(std::move(task));
                       }}));
    frame(scene);
    CHECK(scene.world().time() == Approx(kFrame));
    CHECK(scene.wait_ms() > 0);
  }
  REQUIRE_FALSE(shelved.empty());
  for (const auto& task : shelved) task();
}

TEST_CASE("the worlds of a scene are independent", "[scene]") {
  Scene scene = must(Scene::create({}));
  SceneWorld* moon = must(scene.add_world({.gravity = {0, -1.62f, 0}}));
  const BodyId here = must(scene.world().add_body({}, {.interpolate = false}));
  const BodyId there = must(moon->add_body({}, {.interpolate = false}));
  CHECK_FALSE(moon->remove(here));
  for (int i = 0; i < 60; ++i) frame(scene);
  CHECK(must(scene.world().pose(here)).position.y == Approx(-kGravity / 2).epsilon(0.02));
  CHECK(must(moon->pose(there)).position.y == Approx(-1.62 / 2).epsilon(0.02));
  must(scene.remove_world(moon));
  check_error(scene.remove_world(&scene.world()), "default world");
}

TEST_CASE("a command is refused at once if it can be, and later if not", "[scene]") {
  check_error(Scene::create({.step = 0}), "a step must last");
  check_error(Scene::create({.threading = Threading::Tasks}), "launch");
  Scene scene = must(Scene::create({}));
  SceneWorld& world = scene.world();
  check_error(scene.end_frame(), "no frame has been started");
  CHECK_FALSE(world.add_body({.shape = Sphere{-1}}));

  const BodyId ground = must(world.add_body(kGround));
  must(world.set_velocity(ground, {1, 0, 0}));
  frame(scene);
  REQUIRE(world.errors().size() == 1);
  CHECK(world.errors()[0].proxy == Proxy(ground));
  CHECK(world.errors()[0].error.message.starts_with("set_velocity: "));
}

TEST_CASE("the game learns what the world took away, and whose it was", "[scene]") {
  Scene scene = must(Scene::create({}));
  SceneWorld& world = scene.world();
  int lamp_tag = 0, rope_tag = 0;
  const BodyId lamp = must(world.add_body({}, {.user = &lamp_tag}));
  const JointId rope = must(
      world.add_joint({.type = BallJoint{}, .b = lamp, .break_force = 1}, {.user = &rope_tag}));
  must(world.add_field({.effect = Kill{}, .region = Region::below(-1)}));
  std::vector<void*> gone;
  for (int i = 0; i < 60; ++i) {
    frame(scene);
    for (const Proxy& proxy : world.removed()) gone.push_back(world.user(proxy));
    for (const JointBreakEvent& event : world.events().joint_breaks) CHECK(event.joint == rope);
    for (const RemovalEvent& event : world.events().removals) CHECK(event.what == lamp);
  }
  CHECK(gone == std::vector<void*>{&rope_tag, &lamp_tag});
  CHECK_FALSE(world.contains(lamp));
}

TEST_CASE("the game's side follows a rollback that a hook makes", "[scene]") {
  Scene scene = must(Scene::create({}));
  SceneWorld& world = scene.world();
  must(world.add_body(kGround));
  const DestructibleId wall =
      must(world.add_destructible(wall_of_blocks(), kWall, {.bonds = true}));
  must(world.add_field(kFooting));
  Snapshot saved;
  must(world.run([&](World& own, Handles&) { return saved = own.snapshot(), Result<void>(); }));
  const BodyId ball = must(world.add_body(kBall));
  for (int i = 0; i < 20; ++i) frame(scene);
  CHECK(std::ranges::count(world.broken_bonds(wall), 1) > 10);

  must(world.run([&](World& own, Handles&) { return own.restore(saved); }));
  must(scene.flush());
  CHECK(std::ranges::count(world.broken_bonds(wall), 1) == 0);
  CHECK_FALSE(world.contains(ball));
  REQUIRE(world.piece_transforms(wall).size() == 144);
  for (const Transform& pose : world.piece_transforms(wall)) CHECK(pose.position.z == 0);
}

TEST_CASE("what is made after a rollback is not taken for what it undid", "[scene]") {
  Skeleton post{{{}, {.parent = 0, .position = {0, 1, 0}}}};
  must(fit_colliders(post));
  Scene scene = must(Scene::create({}));
  SceneWorld& world = scene.world();
  Snapshot saved;
  must(world.run([&](World& own, Handles&) { return saved = own.snapshot(), Result<void>(); }));
  const BodyId ball = must(world.add_body({}));
  const CharacterId walker = must(world.add_character(post));
  must(world.run([&](World& own, Handles&) {
    Result<void> restored = own.restore(saved);
    for (const float x : {10.0f, 20.0f, 30.0f}) own.add_body({.position = {x, 0, 0}});
    return restored;
  }));
  must(scene.flush());
  CHECK_FALSE(world.contains(ball));
  CHECK_FALSE(world.contains(walker));
  CHECK(must(world.overlap(Box{{100, 1, 1}}, {})).size() == 3);
}

TEST_CASE("a target that moves steadily does so at any frame rate", "[scene]") {
  const float dt = GENERATE(1.0f / 25, 1.0f / 50, 1.0f / 75, 1.0f / 144);
  Scene scene = must(Scene::create({}));
  SceneWorld& world = scene.world();
  const BodyId lift = must(world.add_body({.motion = Motion::Kinematic}, {.state = true}));
  for (int frames = 1; frames <= 40; ++frames) {
    must(world.set_target(lift, {{0, 5 * dt * float(frames), 0}}));
    frame(scene, dt);
    if (world.time() > 0) CHECK(must(world.body(lift)).velocity.y == Approx(5).epsilon(0.002));
  }
}

TEST_CASE("a character in a scene follows its targets, and falls as a ragdoll", "[scene]") {
  Skeleton post{{{.position = {0, 1, 0}},
                 {.parent = 0, .position = {0, 0.5f, 0}},
                 {.parent = 1, .position = {0, 0.5f, 0}}}};
  must(fit_colliders(post));
  const std::vector<Transform> rest = must(pose_of(post));
  Scene scene = must(Scene::create({}));
  SceneWorld& world = scene.world();
  must(world.add_body(kGround));
  int tag = 0;
  const CharacterId walker = must(world.add_character(post, {}, {.user = &tag}));
  for (int i = 1; i <= 10; ++i) {
    must(world.set_target(walker, {{0.1f * float(i), 0, 0}}, rest));
    frame(scene, 2 * kFrame);
  }
  CHECK(world.bone_transforms(walker)[0].position.x == Approx(0.95).margin(1e-3));
  const std::vector<Hit> hits = must(world.cast_ray({{1, 1.2f, -5}, {0, 0, 1}}));
  REQUIRE(hits.size() == 1);
  CHECK(world.user(hits[0].what.body) == &tag);
  CHECK(world.bone_of(hits[0].what.body).value_or(CharacterBone{}).character == walker);

  must(world.start_ragdoll(walker));
  for (int i = 0; i < 180; ++i) frame(scene);
  for (const Transform& bone : world.bone_transforms(walker)) CHECK(bone.position.y < 0.5f);

  must(world.add_field({.effect = Kill{}}));
  frame(scene);
  CHECK(std::ranges::count(world.removed(), Proxy(walker)) == 1);
}

}  // namespace
}  // namespace rubble::test::scene_test
