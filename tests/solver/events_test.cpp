// Filters, sensors and contact events.
#include <map>

#include "blocks.hpp"
#include "stage.hpp"

namespace rubble::test::events_test {
namespace {

template <class Event>
std::vector<Event> collect(World& world, float seconds, std::vector<Event> Events::*list) {
  std::vector<Event> all;
  for (long steps = std::lround(seconds / kFrame); steps > 0; --steps) {
    must(world.step(kFrame));
    all.insert(all.end(), (world.events().*list).begin(), (world.events().*list).end());
  }
  return all;
}

TEST_CASE("Two things collide only if each admits the other") {
  World world;
  const BodyId floor = add(
      world,
      {.shape = Plane{}, .motion = Motion::Static, .filter = {.layers = 1, .collides_with = 3}});
  float x = 0;
  const auto drop = [&](const Filter& filter) {
    return add(world, {.shape = Box{}, .position = {x += 3, 0.6f, 0}, .filter = filter});
  };
  const BodyId held = drop({.layers = 2, .query_layers = 0}), refused = drop({.layers = 4}),
               refusing = drop({.collides_with = 2}), other = drop({});
  const DestructibleId wall = must(
      world.add_destructible(boxes(even_cuts({1, 1, 1}, {2, 2, 2})), {.position = {0, 0.5f, 0}}));
  run(world, 1.5f);
  CHECK(state(world, refused).position.y < -1);
  CHECK(state(world, refusing).position.y < -1);
  REQUIRE(state(world, held).sleeping);

  SECTION("a sleeper's new filter lets it fall") {
    must(world.set_filter(held, {.layers = 4}));
    must(world.set_filter(wall, {.layers = 4}));
    run(world, 1);
    CHECK(state(world, held).position.y < -1);
    CHECK(must(world.piece(wall, 0)).center.y < -1);
    CHECK(state(world, other).position.y > 0.49f);
  }
  SECTION("so does the floor's") {
    must(world.set_filter(floor, {.collides_with = 1}));
    run(world, 1);
    CHECK(state(world, held).position.y < -1);
    CHECK(state(world, other).position.y > 0.49f);
  }
}

TEST_CASE("A sensor reports when a falling body enters and leaves, and does not slow it") {
  World world;
  const Shape shape =
      GENERATE(Shape(Box{{4, 2, 4}}), Shape(TriangleMesh(must(to_mesh(Box{{4, 2, 4}})))));
  const BodyId sensor = add(
      world, {.shape = shape, .motion = Motion::Static, .position = {0, -5, 0}, .sensor = true});
  const BodyId ball = add(world, {.shape = Sphere{0.25f}});
  add(world, {.shape = Sphere{0.25f}, .position = {1, 0, 0}, .filter = {.collides_with = 2}});
  add(world, {.shape = Box{}, .motion = Motion::Static, .position = {-1.5f, -5, 0}});
  std::vector<double> times;
  while (world.time() < 1.5) {
    for (const OverlapEvent& event : collect(world, kFrame, &Events::overlaps)) {
      CHECK(event.sensor == sensor);
      CHECK(event.what == BodyOrPiece(ball));
      CHECK(event.began == times.empty());
      times.push_back(world.time() - kFrame / 2);
    }
  }
  REQUIRE(times.size() == 2);
  CHECK(times[0] == Approx(std::sqrt(2 * 3.75 / kGravity)).margin(kFrame / 2));
  CHECK(times[1] == Approx(std::sqrt(2 * 6.25 / kGravity)).margin(kFrame / 2));
  CHECK(state(world, ball).velocity.y == Approx(-kGravity * world.time()));
}

TEST_CASE("A thin sensor notices a shot that crosses it within a step") {
  World world({.gravity = {}});
  add(world, {.shape = Box{{0.01f, 1, 1}}, .motion = Motion::Static, .sensor = true});
  add(world, {.shape = Sphere{0.005f}, .position = {-7, 0, 0}, .velocity = {300, 0, 0}});
  add(world, {.shape = Sphere{0.005f}, .position = {-7, 0.6f, 0}, .velocity = {300, 0, 0}});
  const auto events = collect(world, 0.1f, &Events::overlaps);
  REQUIRE(events.size() == 2);
  CHECK((events[0].began && !events[1].began));
}

TEST_CASE("A sensor names pieces, buried ones too, and every beginning gets its end") {
  World world;
  add_ground(world);
  const DestructibleId block = must(
      world.add_destructible(boxes(even_cuts({3, 3, 3}, {3, 3, 3})), {.position = {0, 1.5f, 0}}));
  const BodyId sensor = add(world, {.shape = Sphere{0.2f},
                                    .motion = Motion::Kinematic,
                                    .position = {0, 1.5f, 0},
                                    .sensor = true});
  auto events = collect(world, 2, &Events::overlaps);
  REQUIRE(events.size() == 1);
  CHECK(events[0].what == BodyOrPiece(block, 13));
  REQUIRE(must(world.piece(block, 13)).sleeping);

  must(world.set_target(sensor, {{0.5f, 1.5f, 0}}));
  events = collect(world, 0.1f, &Events::overlaps);
  REQUIRE(events.size() == 1);
  CHECK(events[0].what == BodyOrPiece(block, 14));
  CHECK(must(world.piece(block, 13)).sleeping);

  must(GENERATE(true, false) ? world.remove(sensor) : world.remove(block));
  events = collect(world, 0.1f, &Events::overlaps);
  REQUIRE(events.size() == 2);
  CHECK((!events[0].began && !events[1].began));
}

TEST_CASE("Contact events add up to the change in momentum") {
  const float restitution = GENERATE(0.0f, 0.5f);
  World world({.gravity = {}});
  const BodyId floor = add_ground(world, {.friction = 0});
  add(world, {.shape = Sphere{0.1f}, .position = {5, 0.5f, 5}, .velocity = {0, -5, 0}});
  const BodyId ball = add(world, {.shape = Sphere{0.1f},
                                  .material = {.restitution = restitution},
                                  .position = {0, 1.1f, 0},
                                  .velocity = {16, -8, 0},
                                  .contact_events = true});
  const auto events = collect(world, 0.3f, &Events::contacts);
  REQUIRE_FALSE(events.empty());
  CHECK(events[0].speed == Approx(8));
  CHECK(length(events[0].position - Vec3{2, 0, 0}) < 1e-3f);
  float impulse = 0;
  for (const ContactEvent& event : events) {
    CHECK(event.a == BodyOrPiece(ball));
    CHECK(event.b == BodyOrPiece(floor));
    CHECK(event.normal == Vec3{0, -1, 0});
    impulse += event.impulse;
  }
  CHECK(impulse == Approx(state(world, ball).mass * 8 * (1 + restitution)).epsilon(0.01));
}

TEST_CASE("A resting contact reports the weight, where it acts, and the piece") {
  World world({.sleep = false});
  const DestructibleId slab = must(
      world.add_destructible(boxes(even_cuts({3, 1, 1}, {3, 1, 1})), {.contact_events = true}));
  must(world.add_field({.effect = Anchor{}}));
  const BodyId box = add(world, {.shape = Box{{0.4f, 0.4f, 0.4f}}, .position = {1.1f, 0.7f, 0}});
  run(world, 1);
  REQUIRE(world.events().contacts.size() == 1);
  const ContactEvent& event = world.events().contacts[0];
  CHECK(event.a == BodyOrPiece(slab, 2));
  CHECK(event.impulse == Approx(state(world, box).mass * kGravity * kFrame).epsilon(0.01));
  CHECK(length(event.position - Vec3{1.1f, 0.5f, 0}) < 0.01f);
  CHECK(event.speed < 0.01f);
}

TEST_CASE("A shot of any shape breaks a wall, and reports what it lost") {
  const Shape shape = GENERATE(
      Shape(Sphere{0.15f}), Shape(Capsule{0.12f, 0.2f}),
      Shape(Compound{{{Sphere{0.12f}, {0, 0.1f, 0}}, {Box{{0.2f, 0.2f, 0.2f}}, {0, -0.1f, 0}}}}));
  CAPTURE(shape.index());
  World world({.gravity = {}});
  const DestructibleId wall =
      must(world.add_destructible(boxes(even_cuts({3, 3, 0.2f}, {15, 15, 1}))));
  must(world.add_field({.effect = Anchor{}, .region = Region::below(-1.45f)}));
  const BodyId shot = add(world, {.shape = shape,
                                  .material = {.density = 7800, .friction = 0},
                                  .position = {0, 0, -1},
                                  .velocity = {0, 0, 30},
                                  .contact_events = true});
  const auto events = collect(world, 0.2f, &Events::contacts);
  CHECK(count_clusters(world, wall) > 1);
  CHECK(state(world, shot).position.z > 0.5f);
  REQUIRE_FALSE(events.empty());
  CHECK(events[0].b.destructible == wall);
  CHECK(events[0].position.z == Approx(-0.1).margin(0.02));
  float impulse = 0;
  for (const ContactEvent& event : events) impulse += event.impulse * event.normal.z;
  CHECK(impulse ==
        Approx(state(world, shot).mass * (30 - state(world, shot).velocity.z)).epsilon(0.05));
}

TEST_CASE("A block that falls on a level breaks as it does on a plane") {
  const auto broken_on = [](const Shape& ground, float speed) {
    World world;
    add(world, {.shape = ground, .motion = Motion::Static});
    const DestructibleId block = must(world.add_destructible(
        boxes(even_cuts({1, 1, 1}, {5, 5, 5})), {.position = {0.1f, 0.9f, 0.2f},
                                                 .rotation = about(normalized(Vec3{1, 0, 2}), 0.4f),
                                                 .velocity = {0, -speed, 0}}));
    run(world, 0.3f);
    for (const PieceState& piece : pieces_of(world, block)) CHECK(piece.center.y > 0);
    return double(count_broken(world, block));
  };
  const HeightField flat{
      .columns = 101, .heights = std::vector<float>(size_t(101) * 101), .size = {30, 30}};
  const Shape level = GENERATE_COPY(Shape(flat), Shape(TriangleMesh(must(to_mesh(flat)))));
  REQUIRE(broken_on(Plane{}, 15) > 20);
  CHECK(broken_on(level, 15) == Approx(broken_on(Plane{}, 15)).epsilon(0.3));
}

}  // namespace
}  // namespace rubble::test::events_test
