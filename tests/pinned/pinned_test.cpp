// Scenes whose state hashes must be the same with every compiler, platform, instruction set and
// thread count. A change that is meant to alter results must put the new hashes in kScenes.
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <rubble/join.hpp>
#include <rubble/world.hpp>

#include "collection/cut_piece.hpp"
#include "core/random.hpp"

namespace rubble {
namespace {

template <class T>
T must(Result<T> result) {
  if (!result) {
    std::printf("%s\n", result.error().message.c_str());
    std::exit(1);
  }
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

Collection block(Vec3 size) { return must(to_collection(Box{size})); }

/// Bricks of 0.2 m, from the origin along x and y.
Collection bricks(int columns, int rows) {
  const Collection brick = block({0.2f, 0.2f, 0.2f});
  std::vector<JoinSource> sources;
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x < columns; ++x)
      sources.push_back({brick, Vec3{x + 0.5f, y + 0.5f, 0} * 0.2f});
  return must(join(sources)).collection;
}

void add_ground(World& world) {
  must(world.add_body({.shape = Plane{}, .motion = Motion::Static}));
}

void shoot(World& world, Vec3 at, float radius, float speed) {
  must(world.add_body({.shape = Sphere{radius},
                       .material = {.density = 7800},
                       .position = at - Vec3{0, 0, 1},
                       .velocity = {0, 0, speed}}));
}

void shapes(World& world) {
  Random random(1);
  HeightField hills{.columns = 7, .size = {6, 6}};
  for (int i = 0; i < 49; ++i) hills.heights.push_back(float(random.between(0.05, 0.4)));
  Convex rock;
  for (int i = 0; i < 14; ++i) rock.points.push_back(random.direction() * 0.25f);
  const Shape crate = TriangleMesh(must(to_mesh(Box{{0.4f, 0.3f, 0.3f}})));
  const Shape hammer = Compound{{{Capsule{0.05f, 0.4f}}, {Box{{0.3f, 0.1f, 0.1f}}, {0, 0.2f, 0}}}};

  add_ground(world);
  must(world.add_body({.shape = hills, .motion = Motion::Static, .position = {-4, 0, 0}}));
  must(world.add_body({.shape = TriangleMesh(must(to_mesh(hills))),
                       .motion = Motion::Static,
                       .position = {4, 0, 0}}));
  must(world.add_body({.shape = Box{{0.2f, 1, 2}},
                       .motion = Motion::Kinematic,
                       .position = {-1, 0.5f, 0},
                       .velocity = {0.7f, 0, 0}}));
  for (const float x : {-4.0f, 0.0f, 4.0f}) {
    float y = 0.2f;
    for (const Shape& shape :
         {Shape(Box{{0.5f, 0.2f, 0.4f}}), Shape(rock), crate, hammer, Shape(Capsule{0.1f, 0.3f}),
          Shape(TaperedCapsule{0.15f, 0.05f, 0.3f}), Shape(Sphere{0.2f})})
      must(world.add_body({.shape = shape,
                           .material = {.restitution = 0.2f, .rolling_resistance = 0.02f},
                           .position = Vec3{x, y += 0.6f, 0} + random.in_cube() * 0.05f,
                           .rotation = random.rotation(),
                           .angular_velocity = random.in_cube(),
                           .damping = {0.1f, 0.2f},
                           .contact_events = true}));
  }
}

void joints(World& world) {
  add_ground(world);
  const JointOptions links[] = {
      {.type = HingeJoint{{0, 0, 1}, {-1, 1}}, .motor = {1, 200}},
      {.type = BallJoint{{1, 0, 0}, 0.5f, {-0.2f, 0.2f}}},
      {.type = SliderJoint{{1, 0, 0}, {-0.1f, 0.1f}}},
      {.type = FixedJoint{}},
      {.type = DistanceJoint{{2.3f, 3, 0}, Limit{0, 0.4f}}},
      {.type = BallJoint{}, .break_force = 100},
  };
  BodyOrPiece last;
  float x = 0;
  for (JointOptions link : links) {
    link.a = last;
    link.b = last = must(world.add_body(
        {.shape = Box{{0.4f, 0.1f, 0.1f}}, .position = {x + 0.25f, 3, 0}, .velocity = {0, 0, x}}));
    link.anchor = {x, 3, 0};
    must(world.add_joint(link));
    x += 0.5f;
  }
}

void fields(World& world) {
  using namespace values;
  add_ground(world);
  must(world.add_destructible(bricks(8, 5), {.debris = {.after_break = 0.8f, .max_size = 0.25f}}));
  const Region left = Region::sphere(0.5f, {0.2f, 0.8f, 0}), below = Region::below(0.05f);
  const Region right = Region::box({0.8f, 2, 2}, {1.6f, 0.5f, 0});
  const ScalarValue gusts = noise({.size = 0.5f, .rate = 3}), ramp = curve({{0, 0}, {1, 1}});
  const Field all[] = {
      {.effect = Anchor{}, .region = below},
      {.effect = Strain{}, .region = left, .start = 0.1, .once = true},
      {.effect = Decay{8 * falloff(right, 0, Fade::Smooth)}},
      {.effect = Explosion{.radius = 0.8f, .speed = 4},
       .start = 0.3,
       .position = {0.8f, 0.5f, -0.3f}},
      {.effect = Force{cull(radial(30), gusts)}, .velocity = {1, 0, 0}},
      {.effect = Acceleration{vortex(2) + vector_noise() * ramp}, .angular_velocity = {0, 0, 1}},
      {.effect = Torque{max(vector_noise(), Vec3{})}, .where = min(gusts, mask(right))},
      {.effect = Impulse{Vec3{0, 20, 0}}, .region = left, .start = 0.2},
      {.effect = Drag{0.5f, Vec3{1, 0, 0}}},
      {.effect = Release{}, .region = right, .start = 0.4},
      {.effect = LinearVelocity{Vec3{0, 2, 1}}, .region = right, .start = 0.5, .once = true},
      {.effect = AngularVelocity{Vec3{3, 0, 0}}, .region = right, .start = 0.5, .once = true},
      {.effect = CollisionGroup{2, 1}, .region = left, .start = 0.6},
      {.effect = Kill{}, .region = right, .start = 1, .once = true},
      {.effect = Sleep{0.5f}, .start = 1.1},
      {.effect = Disable{1}, .start = 1.3},
  };
  for (const Field& field : all) must(world.add_field(field));
}

void waves(World& world) {
  const auto slab = cut_piece(block({2, 2, 0.1f}), 0, {}, {.grain = 0.1f, .pieces = 80, .seed = 1});
  if (!slab) must<void>(Error{"the slab was not cut"});
  add_ground(world);
  const DestructibleId wall =
      must(world.add_destructible(slab->collection, {.position = {0, 1, 0}}));
  const uint32_t uncut[] = {0};
  must(world.remove_pieces(wall, uncut));
  must(world.add_field({.effect = Anchor{}, .region = Region::below(0.05f)}));
  shoot(world, {0.03f, 1.1f, 0}, 0.15f, 25);
}

void standing_loads(World& world) {
  add_ground(world);
  must(
      world.add_destructible(bricks(20, 2), {.material = materials::brick, .position = {0, 1, 0}}));
  must(world.add_field({.effect = Anchor{}, .region = Region::box({0.3f, 4, 1})}));
}

void cuts(World& world) {
  add_ground(world);
  must(world.add_destructible(
      block({1.2f, 1, 0.006f}),
      {.material = materials::glass, .position = {0, 0.5f, 0}, .cutting = {40, 0.02f, 60}}));
  must(world.add_field({.effect = Anchor{}, .region = Region::below(0.02f)}));
  shoot(world, {0.1f, 0.6f, 0}, 0.04f, 20);
}

template <auto kList>
bool has_any(const Events& events) {
  return !(events.*kList).empty();
}

template <BreakCause kCause>
bool has_break(const Events& events) {
  for (const BreakEvent& event : events.breaks)
    if (event.cause == kCause) return true;
  return false;
}

struct Pinned {
  const char* name;
  void (*set_up)(World&);
  bool (*shows)(const Events&);  ///< Must hold in some step, or the scene has lost its point.
  uint64_t hash;
};

constexpr Pinned kScenes[] = {
    {"shapes", shapes, has_any<&Events::contacts>, 0x50dc9df299aea4e2},
    {"joints", joints, has_any<&Events::joint_breaks>, 0xe44d575af3f38856},
    {"fields", fields, has_break<BreakCause::Field>, 0x1a6c9511ccc58630},
    {"waves", waves, has_break<BreakCause::Impact>, 0xfcb37edf17ace191},
    {"standing loads", standing_loads, has_break<BreakCause::Load>, 0x5f763c7281aab296},
    {"cuts", cuts, has_any<&Events::cuts>, 0xf2e18d5f89df0e25},
};

bool check(const Pinned& scene, Simd simd, int threads) {
  World world({.executor = make_executor(threads), .simd = simd});
  scene.set_up(world);
  bool shown = false;
  uint64_t hash = 0;  // Of every step, since what is removed leaves no trace in the last.
  for (int step = 0; step < 90; ++step) {
    must(world.step(1.0f / 60));
    shown |= scene.shows(world.events());
    hash = Random(hash ^ world.state_hash()).bits();
  }
  const char* verdict = !shown ? "NOTHING HAPPENED" : hash != scene.hash ? "DIFFERS" : "as pinned";
  std::printf("%-15s %-9s on %d: 0x%016" PRIx64 " %s\n", scene.name, name_of(world.simd()).data(),
              threads, hash, verdict);
  return shown && hash == scene.hash;
}

}  // namespace
}  // namespace rubble

int main() {
  using rubble::Simd;
  bool passed = true;
  for (const auto& scene : rubble::kScenes) {
    for (const Simd simd : {Simd::Portable, Simd::Sse4, Simd::Avx2, Simd::Avx512})
      if (is_supported(simd)) passed &= check(scene, simd, 1);
    passed &= check(scene, Simd::Best, 3);
  }
  return passed ? 0 : 1;
}
