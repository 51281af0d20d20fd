// Concave pieces in the solver.
#include <numbers>
#include <rubble/import.hpp>

#include "checks.hpp"
#include "collection/geometry.hpp"
#include "solver/stage.hpp"
#include "support/mesh_index.hpp"

namespace rubble::test::hull_motion_test {
namespace {

/// 4 × 3 × 0.5 m, with a doorway of 1 × 2 m about x = 0.
Mesh wall_with_doorway() {
  const Blocks blocks({8, 6, 1}, [](int x, int y, int) { return x < 3 || x > 4 || y > 3; });
  return moved(blocks.mesh(), {{-2, 0, -0.25f}}, 0.5f);
}

/// Half a sphere of radius 1 m with a wall of 0.1 m, whose lowest point is the origin.
Mesh round_bowl() {
  constexpr uint32_t kRings = 12, kAround = 32;
  Mesh mesh;
  for (uint32_t ring = 0; ring <= 2 * kRings + 1; ++ring) {
    const double radius = ring <= kRings ? 1 : 0.9;
    const double tilt = std::numbers::pi / 2 * std::min(ring, 2 * kRings + 1 - ring) / kRings;
    for (uint32_t i = 0; i < kAround; ++i) {
      const double turn = 2 * std::numbers::pi * i / kAround, out = radius * std::sin(tilt);
      mesh.positions.push_back(Vec3(Vec3d{out * std::cos(turn) + 0.0, 1 - radius * std::cos(tilt),
                                          out * std::sin(turn) + 0.0}));
      if (ring == 0) continue;
      const uint32_t a = ring * kAround + i, b = ring * kAround + (i + 1) % kAround;
      if (ring <= 2 * kRings) mesh.triangles.push_back({a - kAround, a, b});
      if (ring > 1) mesh.triangles.push_back({a - kAround, b, b - kAround});
    }
  }
  return mesh;
}

DestructibleId add_anchored(World& world, const Collection& collection) {
  must(world.add_field({Anchor{}}));
  return must(world.add_destructible(collection));
}

/// How far past the wall a ball is after rolling at it from 2 m away.
float roll_at(const Collection& wall, float radius, float x) {
  World world;
  add_ground(world);
  add_anchored(world, wall);
  const BodyId ball = add(world, {.shape = Sphere{radius},
                                  .material = {.density = 100},
                                  .position = {x, radius, -2},
                                  .velocity = {0, 0, 2},
                                  .angular_velocity = {2 / radius, 0, 0}});
  run(world, 2);
  return state(world, ball).position.z;
}

TEST_CASE("a ball rolls through a doorway, and not through the wall beside it") {
  const uint64_t seed = GENERATE(range(1, 13));
  INFO("seed " << seed);
  const Collection wall = must(fracture(wall_with_doorway(), {.pieces = 20, .seed = seed}));
  CHECK(roll_at(wall, 0.25f, 0) > 1.5f);
  CHECK(roll_at(wall, 0.49f, 0) > 1.5f);
  CHECK(roll_at(wall, 0.25f, 1.2f) < -0.45f);
  CHECK(roll_at(wall, 0.55f, 0) < -0.25f);
}

/// Drops a ball off the centre of a bowl, and checks where it stops.
void check_bowl(const Mesh& mesh, float inner_bottom, float radius) {
  const uint64_t seed = GENERATE(range(1, 7));
  INFO("seed " << seed);
  const Bounds bounds = bounds_of(mesh);
  World world;
  add_anchored(world, must(fracture(mesh, {.pieces = 10, .seed = seed})));
  const BodyId ball = add(world, {.shape = Sphere{radius},
                                  .material = {.density = 100},
                                  .position = {0.1f * bounds.size().x, bounds.high.y, 0}});
  run(world, 60);
  const BodyState end = state(world, ball);
  CHECK(length(end.velocity) < 0.01f);
  CHECK(end.position.y - radius > inner_bottom - 0.005f);
  CHECK(end.position.y - radius < inner_bottom + 0.01f * length(bounds.size()));
}

TEST_CASE("a ball comes to rest on the inner bottom of a bowl") {
  check_bowl(round_bowl(), 0.1f, 0.2f);
}

TEST_CASE("a ball comes to rest on the inner bottom of a real bowl", "[meshes]") {
  const Mesh mesh = must(import_mesh(real_mesh("restaurant/bowl.obj")));
  float inner_bottom = 0;
  for (const Triangle& t : mesh.triangles) {
    const auto at = [&](int i) { return Vec3d(mesh.positions[t[i]]); };
    inner_bottom =
        std::max(inner_bottom, float(cutting::hit_along(1, {}, at(0), at(1), at(2)).depth));
  }
  check_bowl(mesh, inner_bottom, 0.1f);
}

TEST_CASE("pieces of several hulls break apart, and settle on the ground") {
  const Collection bowl =
      must(fracture(round_bowl(), {.pieces = 10, .seed = GENERATE(1U, 2U, 3U)}));
  REQUIRE(bowl.data().hulls.size() > 2 * bowl.pieces().size());
  World world;
  add_ground(world);
  const DestructibleId id =
      must(world.add_destructible(bowl, {.position = {0, 0.5f, 0}, .velocity = {0, -12, 0}}));
  run(world, 20);
  CHECK(count_clusters(world, id) >= 5);
  float lowest = 1;
  for (uint32_t i = 0; i < bowl.pieces().size(); ++i) {
    CHECK(length(must(world.piece(id, i)).velocity) < 0.05f);
    for (const Vec3 position : bowl.pieces()[i].vertices.of(bowl.data().mesh.positions))
      lowest = std::min(lowest, (world.piece_transforms(id)[i] * position).y);
  }
  CHECK(std::abs(lowest) < 0.02f);
}

}  // namespace
}  // namespace rubble::test::hull_motion_test
