// Clusters as rigid bodies, and what fields do to them and their pieces.
#include "blocks.hpp"
#include "stage.hpp"

namespace rubble::test::cluster_test {
namespace {

constexpr float kEdge = 0.5f;
constexpr float kCubeMass = 2400 * kEdge * kEdge * kEdge;

/// Cubes in a row along x, about the origin.
Collection beam(int cubes) {
  return boxes(even_cuts({kEdge * float(cubes), kEdge, kEdge}, {cubes, 1, 1}));
}

struct Twist {
  Vec3 linear, angular;
};

PieceState piece(const World& world, DestructibleId id, uint32_t index) {
  return must(world.piece(id, index));
}

TEST_CASE("a cluster flies as the box that it fills") {
  World world;
  const Vec3 size{2, 1, 0.5f}, velocity{1, 5, 0}, spin{1, 2, 3}, apart{0, 0, 10};
  const Collection collection = boxes(even_cuts(size, {4, 3, 2}));
  const DestructibleId block =
      must(world.add_destructible(collection, {.velocity = velocity, .angular_velocity = spin}));
  const BodyId box =
      add(world,
          {.shape = Box{size}, .position = apart, .velocity = velocity, .angular_velocity = spin});
  run(world, 1);
  const Transform pose{state(world, box).position - apart, state(world, box).rotation};
  for (uint32_t i = 0; i < collection.pieces().size(); ++i)
    CHECK(length(piece(world, block, i).center - pose * collection.pieces()[i].center) < 1e-3f);
}

TEST_CASE("an anchor holds what is bonded to a piece that reaches it, until it ends") {
  World world;
  const DestructibleId held = must(world.add_destructible(beam(4)));
  const DestructibleId missed = must(world.add_destructible(beam(4), {.position = {0, 0, 0.7f}}));
  must(world.add_field({Anchor{}, Region::sphere(0.1f, {-1.05f, 0, 0}), 0, 1}));
  run(world, 1);
  CHECK(piece(world, held, 3).fixed);
  CHECK(piece(world, held, 3).center == Vec3{0.75f, 0, 0});
  CHECK(piece(world, missed, 0).center.y < -4);
  run(world, 0.5f);
  CHECK(!piece(world, held, 0).fixed);
  CHECK(std::abs(piece(world, held, 0).velocity.y + kGravity / 2) < 1e-3f);
}

TEST_CASE("an anchor catches a falling cluster, and what sleeps on it falls when it lets go") {
  World world;
  const DestructibleId shelf = must(world.add_destructible(beam(4)));
  const BodyId load = add(world, {.shape = Box{{0.3f, 0.3f, 0.3f}}, .position = {0, 0.41f, 0}});
  const FieldId anchor = must(world.add_field({Anchor{}, {}, 0.1}));
  run(world, 2);
  CHECK(std::abs(piece(world, shelf, 0).center.y + kGravity * 0.1f * 0.1f / 2) < 0.005f);
  REQUIRE(state(world, load).sleeping);
  must(world.remove(anchor));
  run(world, 0.5f);
  CHECK(state(world, load).velocity.y < -4.8f);
}

TEST_CASE("a force acts once on a cluster, at the pieces in its region") {
  const auto push = [](const Field& field) {
    World world({.gravity = {}});
    const DestructibleId id = must(world.add_destructible(beam(4)));
    must(world.add_field(field));
    must(world.step(kFrame));
    return Twist{(piece(world, id, 1).velocity + piece(world, id, 2).velocity) / 2,
                 piece(world, id, 0).angular_velocity};
  };
  const float force = 6000, mass = 4 * kCubeMass, speed = force * kFrame / mass;
  const float spin = force * 0.75f * kFrame / (mass * (2 * 2 + kEdge * kEdge) / 12);
  const Region last_cube = Region::sphere(0.2f, {0.75f, 0, 0});

  const Twist whole = push({Force{{0, force, 0}}});
  CHECK(std::abs(whole.linear.y / speed - 1) < 1e-4f);
  CHECK(length(whole.angular) < 1e-6f);
  for (const Effect& effect :
       {Effect{Force{{0, force, 0}}}, Effect{Acceleration{{0, force / kCubeMass, 0}}}}) {
    const Twist end = push({effect, last_cube});
    CHECK(std::abs(end.linear.y / speed - 1) < 1e-4f);
    CHECK(std::abs(end.angular.z / spin - 1) < 1e-3f);
  }
  CHECK(push({Force{{0, force, 0}}, Region::sphere(0.2f, {1, 0, 0})}).linear == Vec3{});
}

TEST_CASE("a sleep field stops a slow cluster, and not a fast one") {
  World world({.gravity = {}});
  const DestructibleId slow = must(world.add_destructible(beam(4), {.velocity = {0.1f, 0, 0}}));
  const DestructibleId fast =
      must(world.add_destructible(beam(4), {.position = {0, 2, 0}, .velocity = {0.3f, 0, 0}}));
  must(world.add_field({Sleep{0.2f}}));
  run(world, 0.5f);
  CHECK(piece(world, slow, 3).sleeping);
  CHECK(piece(world, slow, 3).velocity == Vec3{});
  CHECK(piece(world, fast, 3).velocity.x == 0.3f);
}

TEST_CASE("a kill field takes pieces out of a cluster, and what loses its anchor falls") {
  World world;
  const DestructibleId id = must(world.add_destructible(beam(5)));
  must(world.add_field({Anchor{}, Region::sphere(0.1f, {-1.2f, 0, 0})}));
  run(world, 0.5f);
  must(world.add_field({Kill{}, Region::sphere(0.1f)}));
  must(world.step(kFrame));
  REQUIRE(world.events().removals.size() == 1);
  CHECK(world.events().removals[0].what.destructible == id);
  CHECK(world.events().removals[0].what.piece == 2);
  CHECK(piece(world, id, 2).removed);
  CHECK(count_clusters(world, id) == 2);
  run(world, 1);
  CHECK(piece(world, id, 1).fixed);
  CHECK(piece(world, id, 3).cluster == piece(world, id, 4).cluster);
  CHECK(piece(world, id, 4).center.y < -4);
}

TEST_CASE("a cluster that falls into a kill field goes piece by piece") {
  World world;
  const DestructibleId id =
      must(world.add_destructible(beam(4), {.rotation = about({0, 0, 1}, 1.5f)}));
  must(world.add_field({Kill{}, Region::below(-2)}));
  std::vector<uint32_t> order;
  for (int step = 0; step < 60; ++step) {
    must(world.step(kFrame));
    CHECK(world.events().removals.size() <= 1);
    for (const RemovalEvent& event : world.events().removals) order.push_back(event.what.piece);
  }
  CHECK(order == std::vector<uint32_t>{0, 1, 2, 3});
  CHECK(count_clusters(world, id) == 0);
  CHECK(world.stats().awake_bodies == 0);
}

TEST_CASE("a sleeping cluster drops when the pieces under it are taken") {
  World world;
  add_ground(world);
  const DestructibleId id = must(
      world.add_destructible(boxes(even_cuts({1, 1.5f, 1}, {2, 3, 2})),
                             {.material = {.tension = 1e9f, .shear = 1e9f, .compression = 1e9f},
                              .position = {0, 0.75f, 0}}));
  run(world, 1);
  REQUIRE(piece(world, id, 0).sleeping);
  must(world.add_field({Kill{}, Region::below(0.5f), 1.1, 1.1}));
  run(world, 2);
  CHECK(piece(world, id, 0).removed);
  CHECK(!piece(world, id, 2).removed);
  CHECK(std::abs(piece(world, id, 2).center.y - 0.25f) < 0.01f);
  CHECK(piece(world, id, 2).sleeping);
}

TEST_CASE("a destructible can be removed while a ball is on its way through it") {
  const Collection wall = boxes(even_cuts({2, 2, 0.4f}, {10, 10, 2}));
  World world({.gravity = {}});
  const DestructibleId first = must(world.add_destructible(wall));
  const BodyId ball = add(world, {.shape = Sphere{0.15f},
                                  .material = {.density = 7800},
                                  .position = {0, 0, -0.36f},
                                  .velocity = {0, 0, 40}});
  must(world.step(0.002f));
  REQUIRE(count_clusters(world, first) > 1);
  must(world.remove(first));
  const Vec3 velocity = state(world, ball).velocity;
  const DestructibleId second = must(world.add_destructible(wall, {.position = {0, 5, 0}}));
  run(world, 0.2f);
  CHECK(state(world, ball).velocity == velocity);
  CHECK(count_broken(world, second) == 0);
}

}  // namespace
}  // namespace rubble::test::cluster_test
