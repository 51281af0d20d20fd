// Bodies on meshes and height fields.
#include <rubble/executor.hpp>

#include "blocks.hpp"
#include "surface_reference.hpp"
#include "terrain.hpp"

namespace rubble::test::level_test {
namespace {

BodyId add_level(World& world, const Shape& shape, const Transform& pose = {},
                 const Material& material = {}) {
  return add(world, {.shape = shape,
                     .motion = Motion::Static,
                     .material = material,
                     .position = pose.position,
                     .rotation = pose.rotation});
}

HeightField flat_field(uint32_t cells, float size) {
  return field_of(cells, size, [](float, float) { return 0.0f; });
}

/// Each rests on y = 0 with its origin 0.1 m up.
BodyOptions slider(int kind) {
  const Shape shapes[] = {Box{{0.4f, 0.2f, 0.3f}}, Sphere{0.1f}, Capsule{0.1f, 0.4f},
                          Capsule{0.1f, 0.4f}};
  const Quat turns[] = {
      about({0, 1, 0}, 0.3f), {}, about({1, 0, 0}, 1.5707963f), about({0, 0, 1}, 1.5707963f)};
  return {.shape = shapes[kind], .position = {0, 0.1f, 0}, .rotation = turns[kind]};
}

/// How deep a body is in the ground, by its lowest points.
double depth_in(const HeightField& field, const Shape& shape, const BodyState& body) {
  const collision::Geometry geometry = collision::solid_of(shape).geometry;
  const Transform pose{body.position + body.rotation * geometry.center, body.rotation};
  double depth = -1e9;
  for (const Ball& ball : balls_of(geometry, collision::Frame::of(pose)))
    depth = std::max(depth, height_at(field, Vec3(ball.center)) - ball.center.y + ball.radius);
  return depth;
}

TEST_CASE("a flat tessellated floor is like a plane") {
  const HeightField flat = flat_field(120, 44);
  const Shape floors[] = {Plane{}, flat, untidy_mesh(flat)};
  for (int kind = 0; kind < 4; ++kind) {
    for (const float speed : {1.0f, 8.0f, 30.0f}) {
      Vec3 on_plane;
      for (const Shape& floor : floors) {
        CAPTURE(kind, speed, floor.index());
        World world;
        add_level(world, floor, {}, {.friction = 0.2f});
        BodyOptions options = slider(kind);
        options.material.friction = 0.2f;
        options.position.x = -20;
        options.velocity = Vec3{1, 0, 0.07f} * speed;
        const BodyId body = add(world, options);
        float hop = 0;
        for (int step = 0; step < 75; ++step) {
          must(world.step(kFrame));
          hop = std::max(hop, std::abs(state(world, body).position.y - 0.1f));
        }
        const Vec3 gone = state(world, body).position - options.position;
        if (&floor == floors) on_plane = gone;
        CHECK(length(gone - on_plane) <= 0.002f * length(on_plane));
        CHECK(hop < 5e-4f);
      }
    }
  }
}

TEST_CASE("a gentle crease turns a body as two slabs that meet there do") {
  for (const float slope : {-0.08f, -0.01f, 0.01f, 0.08f}) {
    const HeightField field =
        field_of(80, 40, [&](float x, float) { return std::max(x, 0.0f) * slope; });
    const Shape floors[] = {field, untidy_mesh(field)};
    for (int kind = 0; kind < 4; ++kind) {
      for (const float speed : {3.0f, 30.0f}) {
        const auto go = [&](World& world) {
          BodyOptions options = slider(kind);
          options.material.friction = 0;
          options.position.x = -1.1f;
          options.velocity = {speed, 0, 0};
          const BodyId body = add(world, options);
          run(world, speed > 10 ? 0.5f : 1);
          return state(world, body);
        };
        World smooth;
        if (slope > 0) {
          add_ground(smooth);
          add_level(smooth, Plane{}, {{}, about({0, 0, 1}, std::atan(slope))});
        } else {
          Convex ridge;
          for (const float z : {-2.0f, 2.0f})
            ridge.points.insert(ridge.points.end(),
                                {{-4, 0, z}, {0, 0, z}, {20, 20 * slope, z}, {0, -5, z}});
          add_level(smooth, ridge);
        }
        const BodyState expected = go(smooth);
        for (const Shape& floor : floors) {
          CAPTURE(slope, kind, speed, floor.index());
          World world;
          add_level(world, floor);
          const BodyState found = go(world);
          CHECK(length(found.position - expected.position) < 0.01f * length(expected.position));
          CHECK(std::abs(found.velocity.z) < 0.003f * speed);
        }
      }
    }
  }
}

TEST_CASE("ridges, peaks and borders hold things up") {
  const bool mesh = GENERATE(false, true);
  const auto rests_at = [&](const HeightField& field, BodyOptions options, float height) {
    World world;
    add_level(world, as_surface(field, mesh));
    options.position.y = height + 0.05f;
    const BodyId body = add(world, options);
    run(world, 2);
    CHECK(std::abs(state(world, body).position.y - height) < 0.003f);
    CHECK(state(world, body).sleeping);
  };
  const HeightField ridges =
      field_of(8, 4, [](float x, float) { return std::abs(x) == 0.5f ? 0.0f : -1.0f; });
  const HeightField peaks = field_of(8, 4, [](float x, float z) {
    return std::abs(x) == 0.5f && std::abs(z) == 0.5f ? 0.0f : -1.0f;
  });
  const BodyOptions slab{.shape = Box{{1.6f, 0.2f, 1.5f}}, .rotation = about({0, 1, 0}, 0.2f)};
  rests_at(ridges, slab, 0.1f);
  rests_at(peaks, slab, 0.1f);
  rests_at(ridges, {.shape = Capsule{0.1f, 1.6f}, .rotation = about({0, 0, 1}, 1.5707963f)}, 0.1f);
  rests_at(ridges, {.shape = Sphere{1}}, std::sqrt(0.75f));
  rests_at(flat_field(4, 1), slab, 0.1f);
  rests_at(flat_field(4, 4), {.shape = Box{}, .position = {1.9f, 0, 1.9f}}, 0.5f);
}

TEST_CASE("a box whose centre is past the border falls off") {
  World world;
  add_level(world, as_surface(flat_field(4, 4), GENERATE(false, true)));
  const BodyId box = add(world, {.shape = Box{}, .position = {2.1f, 0.5f, 0}});
  run(world, 2);
  CHECK(state(world, box).position.y < -3);
}

TEST_CASE("a big box on a fine mesh has one contact") {
  World world({.sleep = false});
  add_level(world, as_surface(flat_field(60, 3), GENERATE(false, true)));
  const BodyId box = add(world, {.shape = Box{{2, 1, 2}}, .position = {0, 0.6f, 0}});
  run(world, 1);
  CHECK(world.stats().contacts == 1);
  CHECK(length(state(world, box).position - Vec3{0, 0.5f, 0}) < 1e-3f);
}

TEST_CASE("what is under a height field comes up") {
  const HeightField field = bumpy_field(40, 20, 0.1f);
  Random random(4);
  for (int trial = 0; trial < 30; ++trial) {
    World world;
    add_level(world, field);
    const Shape shape = random_convex(random, trial, trial % 2 ? 0.05f : 0.6f);
    Vec3 at = random.in_cube() * 3;
    at.y = float(height_at(field, at)) - (trial % 3 == 0 ? 3.0f : trial % 3 == 1 ? 0.1f : -0.01f);
    const BodyId body = add(world, {.shape = shape, .position = at, .rotation = random.rotation()});
    run(world, 2);
    CAPTURE(trial);
    CHECK(depth_in(field, shape, state(world, body)) < 0.01);
    CHECK(length(state(world, body).velocity) < 4);
  }
}

TEST_CASE("no shot passes through a sheet or into the ground") {
  const HeightField field = bumpy_field(160, 100, 0.15f);
  const bool mesh = GENERATE(false, true);
  World world;
  add_level(world, as_surface(field, mesh));
  Random random(5);
  std::vector<std::pair<BodyId, float>> shots;
  for (int shot = 0; shot < 1000; ++shot) {
    const float radius = shot % 2 ? 0.005f : float(random.between(0.005, 0.3));
    const float side = mesh && random.below(2) ? -1 : 1;
    Vec3 heading = random.direction();
    heading.y = -side * std::abs(heading.y) * (shot % 3 ? 1 : 0.1f);
    Vec3 at = random.in_cube() * 10;
    at.y = side * float(random.between(0.9, 3));
    const BodyOptions options{
        .shape = random_convex(random, shot, radius),
        .position = at,
        .rotation = random.rotation(),
        .velocity = normalized(heading) * (shot % 7 < 4 ? 300 : float(random.between(5, 300))),
        .angular_velocity = random.in_cube() * (shot % 4 < 2 ? 100.0f : 0),
        .filter = {.layers = 2, .collides_with = 1}};
    shots.emplace_back(add(world, options), side);
  }
  int passed = 0;
  for (int step = 0; step < 30; ++step) {
    must(world.step(kFrame));
    for (auto& [body, side] : shots) {
      const Vec3 at = state(world, body).position;
      if (std::max(std::abs(at.x), std::abs(at.z)) > 50) side = 0;
      if (side * (at.y - height_at(field, at)) >= 0) continue;
      ++passed;
      side = 0;
    }
  }
  CHECK(passed == 0);
}

TEST_CASE("a shot that would miss is not turned") {
  // A spike whose tip is just under its path.
  const HeightField field =
      field_of(40, 20, [](float x, float z) { return x == 0 && z == 0 ? 1.0f : 0.0f; });
  const bool mesh = GENERATE(false, true);
  Random random(6);
  for (int trial = 0; trial < 50; ++trial) {
    World world({.gravity = {}});
    add_level(world, as_surface(field, mesh));
    const Vec3 way = random.direction(), heading = normalized(Vec3{way.x, 0, way.z});
    const Vec3 velocity = heading * float(random.between(5, 300));
    const BodyId body = add(world, {.shape = random_convex(random, trial, 0.05f),
                                    .position = Vec3{0, 1.052f, 0} - heading * 3,
                                    .rotation = random.rotation(),
                                    .velocity = velocity});
    run(world, 0.7f);
    CAPTURE(trial);
    CHECK(length(state(world, body).velocity - velocity) < 1e-3f);
  }
}

struct Heap {
  std::vector<Shape> shapes;
  std::vector<BodyId> bodies;
};

Heap drop_rocks(World& world, int count) {
  Random random(8);
  Heap heap;
  for (int i = 0; i < count; ++i) {
    heap.shapes.push_back(i % 4 ? Shape(random_rock(random, 0.2f))
                                : random_convex(random, 1, 0.2f));
    const int layer = i / 25, row = i / 5 % 5;
    const Vec3 place{float(i % 5 - 2), float(layer + 3), float(row - 2)};
    heap.bodies.push_back(add(
        world,
        {.shape = heap.shapes.back(), .position = place * 0.45f, .rotation = random.rotation()}));
  }
  return heap;
}

TEST_CASE("a heap of rocks comes to rest and sleeps") {
  const bool bowl = GENERATE(false, true);
  const HeightField field =
      bowl ? field_of(30, 6, [](float x, float z) { return 0.3f * (x * x + z * z); })
           : bumpy_field(100, 16, 0.05f);
  World world;
  add_level(world, as_surface(field, bowl));
  const Heap heap = drop_rocks(world, 200);
  run(world, 8);
  CHECK(world.stats().awake_bodies == 0);
  double deepest = 0;
  for (size_t i = 0; i < heap.bodies.size(); ++i)
    deepest = std::max(deepest, depth_in(field, heap.shapes[i], state(world, heap.bodies[i])));
  CHECK(deepest < 0.004);
}

TEST_CASE("a block breaks on a level, and its pieces settle on top") {
  const HeightField field = bumpy_field(60, 30, 0.05f);
  World world;
  add_level(world, as_surface(field, GENERATE(false, true)));
  const DestructibleId block =
      must(world.add_destructible(boxes(even_cuts({1, 1, 1}, {4, 4, 4})),
                                  {.position = {0, 15, 0}, .rotation = about({1, 0, 0}, 0.5f)}));
  run(world, 8);
  CHECK(count_clusters(world, block) > 1);
  for (const PieceState& piece : pieces_of(world, block)) {
    CHECK(piece.sleeping);
    CHECK(piece.center.y > height_at(field, piece.center) + 0.11);
  }
}

TEST_CASE("a level gives the same state for any threads and instruction set") {
  const HeightField field = bumpy_field(60, 12, 0.05f);
  const Shape mesh = untidy_mesh(flat_field(20, 4));
  const auto hash_of = [&](const WorldOptions& options) {
    World world(options);
    add_level(world, field);
    add_level(world, mesh, {{}, about({0, 0, 1}, 0.3f)});
    drop_rocks(world, 100);
    run(world, 1.5f);
    return world.state_hash();
  };
  const uint64_t expected = hash_of({});
  CHECK(hash_of({.executor = make_executor(3)}) == expected);
  for (const Simd simd : every_simd()) CHECK(hash_of({.simd = simd}) == expected);
}

TEST_CASE("a turning floor far from its own origin carries a box round") {
  Mesh floor = untidy_mesh(flat_field(20, 10)).mesh();
  for (Vec3& position : floor.positions) position.x += 500;
  World world;
  const Vec3 spin{0, 0.002f, 0}, lift{0, 0.3f, 0}, start{500, 0.25f, 0};
  add(world, {.shape = TriangleMesh(floor),
              .motion = Motion::Kinematic,
              .velocity = lift,
              .angular_velocity = spin});
  const BodyId box = add(
      world,
      {.shape = Box{{0.5f, 0.5f, 0.5f}}, .position = start, .velocity = lift + cross(spin, start)});
  run(world, 3);
  CHECK(length(state(world, box).position - (about({0, 1, 0}, 0.006f) * start + lift * 3)) < 0.02f);
}

TEST_CASE("a body wedged in a trough sleeps, wakes, and falls when the trough is removed") {
  World world;
  const BodyId trough =
      add_level(world, untidy_mesh(field_of(4, 4, [](float x, float) { return std::abs(x); })));
  const BodyId ball = add(world, {.shape = Sphere{0.5f}, .position = {0, 0.75f, 0}});
  run(world, 1.5f);
  REQUIRE(state(world, ball).sleeping);
  add(world, {.shape = Box{{0.1f, 0.1f, 0.1f}}, .position = {0, 1.5f, 0}});
  run(world, 0.35f);
  CHECK(!state(world, ball).sleeping);
  CHECK(std::abs(state(world, ball).position.y - std::sqrt(0.5f)) < 0.002f);
  must(world.remove(trough));
  run(world, 1);
  CHECK(state(world, ball).position.y < -3);
}

}  // namespace
}  // namespace rubble::test::level_test
