// The world's promises: the same bits, and errors that change nothing.
#include <limits>

#include "stage.hpp"

namespace rubble::test::world_test {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

Shape shape_for(int index, Random& random) {
  switch (index % 9) {
    case 0: return Sphere{0.12f};
    case 1: return Box{{0.2f, 0.1f, 0.15f}};
    case 2: return TaperedCapsule{0.08f, 0.05f, 0.12f};
    case 3:
      return Compound{{{Sphere{0.06f}, {0.06f, 0, 0}}, {Box{{0.1f, 0.1f, 0.1f}}, {-0.05f, 0, 0}}}};
    default: return random_rock(random, 0.15f);
  }
}

/// Enough bodies to be shared among threads, of every shape, some bouncy and some removed.
uint64_t hash_of_heap(const WorldOptions& options, uint64_t seed = 1) {
  Random random(seed);
  World world(options);
  add_ground(world);
  std::vector<BodyId> bodies;
  for (int i = 0; i < 1200; ++i) {
    const int row = i / 20 % 20, layer = i / 400;
    bodies.push_back(add(world, {.shape = shape_for(i, random),
                                 .material = {.restitution = i % 5 == 0 ? 0.5f : 0},
                                 .position = Vec3{float(i % 20), 0.5f + layer, float(row)} * 0.3f,
                                 .rotation = random.rotation(),
                                 .velocity = random.in_cube()}));
  }
  add(world, {.shape = Box{{4, 0.1f, 4}}, .position = {3, 1, 3}});
  run(world, 0.7f);
  for (size_t i = 0; i < bodies.size(); i += 9) must(world.remove(bodies[i]));
  run(world, 0.5f);
  REQUIRE(world.stats().contacts > 1500);
  return world.state_hash();
}

TEST_CASE("the same input gives the same bits, whatever the threads and instruction set") {
  const uint64_t expected = hash_of_heap({});
  CHECK(hash_of_heap({}, 2) != expected);
  for (const int threads : {2, 5})
    CHECK(hash_of_heap({.executor = make_executor(threads)}) == expected);
  for (const Simd simd : every_simd()) {
    CAPTURE(name_of(simd));
    CHECK(World({.simd = simd}).simd() == simd);
    CHECK(hash_of_heap({.simd = simd}) == expected);
  }
}

TEST_CASE("bad input is refused with its cause, and changes nothing") {
  World world;
  add(world, {.shape = Box{}});
  const uint64_t hash = world.state_hash();
  check_error(world.add_body({.shape = Sphere{-1}}), "radius");
  check_error(world.add_body({.shape = Box{{1, 0, 1}}}), "size");
  check_error(world.add_body({.shape = Convex{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}}}),
              "flat");
  check_error(world.add_body({.shape = Plane{}}), "dynamic");
  check_error(world.add_body({.material = {.density = 0}}), "density");
  check_error(world.add_body({.material = {.friction = -1}}), "friction");
  check_error(world.add_body({.position = {kNan, 0, 0}}), "position");
  check_error(world.add_body({.rotation = {0, 0, 0, 0}}), "rotation");
  check_error(world.add_body({.velocity = {0, 1e30f, 0}}), "velocity");
  check_error(world.add_field({.effect = Force{{kNan, 0, 0}}}), "force");
  for (const float dt : {0.0f, -1.0f, kNan, 1e9f}) check_error(world.step(dt), "step");
  CHECK(world.state_hash() == hash);
  CHECK(world.time() == 0);
}

TEST_CASE("a handle is stale once its body is gone, even when its slot is used again") {
  World world;
  const BodyId gone = add(world, {});
  must(world.remove(gone));
  const BodyId next = add(world, {});
  check_error(world.body(gone), "stale");
  check_error(world.remove(gone), "stale");
  check_error(world.body({}), "stale");
  check_error(world.remove(FieldId{}), "stale");
  CHECK(world.piece_transforms({}).empty());
  CHECK(world.body(next).ok());
}

TEST_CASE("a step times each of its stages") {
  World world;
  run(world, kFrame);
  std::string names;
  for (const StepStats::Stage& stage : world.stats().stages) (names += stage.name) += ' ';
  CHECK(names ==
        "commands standing_loads integrate spatial_update broad_phase narrow_phase breaking "
        "islands solve ccd "
        "publish ");
}

}  // namespace
}  // namespace rubble::test::world_test
