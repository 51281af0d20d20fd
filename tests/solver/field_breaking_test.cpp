// Fields that break and free things.
#include <rubble/materials.hpp>

#include "blocks.hpp"
#include "effects/fields.hpp"
#include "stage.hpp"

namespace rubble::test::field_breaking_test {
namespace {

/// Cubes of 1 m along x, with bonds at x = -4 to 4.
Collection bar() { return boxes(even_cuts({10, 1, 1}, {10, 1, 1})); }

TEST_CASE("a strain breaks the bonds that are weaker than it") {
  World world({.gravity = {}});
  const DestructibleId concrete = must(world.add_destructible(bar()));
  const DestructibleId stone =
      must(world.add_destructible(bar(), {.material = materials::stone, .position = {0, 0, 2}}));
  // 14 MPa at x = 0, and 3.5 less for each metre from there.
  const ScalarValue stress = 14e6f * values::falloff(Region::box({8, 99, 99}));
  must(world.add_field({.effect = Strain{stress}, .once = true}));
  must(world.step(kFrame));
  CHECK(count_broken(world, concrete) == 7);
  CHECK(count_broken(world, stone) == 3);
  for (const BreakEvent& event : world.events().breaks) CHECK(event.cause == BreakCause::Field);
}

TEST_CASE("a strain finds the bonds deep inside a turned cluster") {
  World world({.gravity = {}});
  const Transform pose{{3, 4, 5}, about(normalized(Vec3{1, 2, 3}), 1)};
  const DestructibleId id =
      must(world.add_destructible(boxes(even_cuts({5, 5, 5}, {5, 5, 5})),
                                  {.position = pose.position, .rotation = pose.rotation}));
  must(world.add_field({Strain{}, Region::sphere(0.6f, pose * Vec3{1, 0, 0})}));
  must(world.step(kFrame));
  CHECK(count_broken(world, id) == 6);
  CHECK(count_clusters(world, id) == 2);
}

TEST_CASE("a thin, fast strain cuts all that it passes") {
  World world({.gravity = {}});
  const DestructibleId id = must(world.add_destructible(bar()));
  must(world.add_field({.effect = Strain{},
                        .region = Region::box({0.1f, 9, 9}),
                        .end = 0.25,
                        .position = {-4.5f, 0, 0},
                        .velocity = {20, 0, 0}}));
  run(world, 0.5f, GENERATE(1.0f / 24, 1.0f / 240));
  CHECK(count_broken(world, id) == 5);
}

TEST_CASE("decay takes strength at its rate, and so lets a weaker strain break a bond") {
  const float dt = GENERATE(0.05f, 1.0f / 240);
  World world({.gravity = {}});
  const DestructibleId id = must(world.add_destructible(bar()));
  must(world.add_field({Decay{0.5f}, Region::box({3, 3, 3})}));
  must(world.add_field({Strain{1.5e6f}, Region::box({9, 3, 3}, {5, 0, 0})}));
  run(world, 0.9f, dt);
  CHECK(must(world.bond(id, 4)).damage == Approx(0.45).epsilon(1e-3));
  CHECK(must(world.bond(id, 6)).damage == 0);
  CHECK(count_broken(world, id) == 0);
  run(world, 0.2f, dt);
  CHECK(count_broken(world, id) == 1);
  run(world, 1, dt);
  CHECK(count_broken(world, id) == 3);
}

TEST_CASE("a release frees pieces from every anchor, and leaves later anchors whole") {
  World world;
  const DestructibleId id = must(world.add_destructible(boxes(even_cuts({2, 1, 1}, {2, 1, 1}))));
  const FieldId first = must(world.add_field({Anchor{}}));
  must(world.add_field({Anchor{}}));
  const auto release = [&](float x) {
    must(world.add_field(
        {.effect = Release{}, .region = Region::sphere(0.1f, {x, 0, 0}), .once = true}));
    run(world, 0.5f);
  };
  release(-0.9f);
  CHECK(pieces_of(world, id)[0].fixed);
  release(0.9f);
  CHECK(pieces_of(world, id)[0].velocity.y == Approx(-kGravity / 2));
  must(world.add_field({Anchor{}}));
  run(world, kFrame);
  must(world.remove(first));
  CHECK(pieces_of(world, id)[0].fixed);
}

TEST_CASE("an explosion throws bodies of any size alike, asleep or just added") {
  World world({.gravity = {}});
  const BodyId boulder = add(world, {.shape = Box{}, .position = {2, 5, 0}});
  const BodyId far = add(world, {.shape = Box{}, .position = {-4.1f, 5, 0}});
  run(world, 1);
  REQUIRE(state(world, boulder).sleeping);
  const BodyId pebble = add(world, {.shape = Sphere{0.01f}, .position = {0, 5, -1}});
  must(world.add_field({.effect = Explosion{.radius = 4, .speed = 12}, .position = {0, 5, 0}}));
  run(world, 0.5f);
  CHECK(length(state(world, boulder).velocity - Vec3{6, 0, 0}) < 1e-4f);
  CHECK(length(state(world, pebble).velocity - Vec3{0, 0, -9}) < 1e-4f);
  CHECK(state(world, far).sleeping);
}

TEST_CASE("an explosion breaks as far out as the material's strength says") {
  // 48 MPa × (1 - d / 4.4)² is 3 MPa at 3.3 m, 10 at 2.39 and 45 at 0.14. Bonds reach 0.5 m.
  const auto broken = [](const Material& material) {
    World world({.gravity = {}});
    const DestructibleId id = must(world.add_destructible(bar(), {.material = material}));
    must(world.add_field({.effect = Explosion{.radius = 4.4f, .speed = 0, .pressure = 48e6f}}));
    must(world.step(kFrame));
    return count_broken(world, id);
  };
  CHECK(broken(materials::concrete) == 7);
  CHECK(broken(materials::stone) == 5);
  CHECK(broken(materials::glass) == 1);
}

TEST_CASE("no field breaks an unbreakable bond") {
  const Effect effect = GENERATE(Effect{Strain{}}, Effect{Decay{1e3f}}, Effect{Explosion{99, 0}});
  World world({.gravity = {}});
  const Zone left{.region = Region::box({4, 9, 9}, {-3, 0, 0}), .strength = kUnbreakable};
  const DestructibleId id = must(world.add_destructible(bar(), {.zones = {left}}));
  must(world.add_field({effect}));
  must(world.step(kFrame));
  for (const uint32_t bond : {0, 1, 2}) CHECK_FALSE(world.broken_bonds(id)[bond]);
  for (const uint32_t bond : {4, 5, 6, 7, 8}) CHECK(world.broken_bonds(id)[bond]);
}

TEST_CASE("a field that lasts one step loads bonds, whichever step that is") {
  // At the root, 9 m of bar under 50 m/s² has 3 × 2400 × 50 × 9² = 29 MPa; concrete bears 3.
  const double start = GENERATE(10, 11, 12) * double(kFrame);
  World world({.gravity = {}});
  const DestructibleId id = must(world.add_destructible(bar(), {.material = materials::concrete}));
  must(world.add_field({Anchor{}, Region::box({0.5f, 2, 2}, {-4.5f, 0, 0})}));
  must(world.add_field(
      {.effect = Acceleration{Vec3{0, 0, 50}}, .start = start, .end = start + kFrame}));
  run(world, 0.5f);
  CHECK(count_broken(world, id) > 0);
}

TEST_CASE("forces are listed as loads on the bonded pieces that they reach, anchored or not") {
  Events events;
  dynamics::Dynamics dynamics({});
  dynamics.context.dt = kFrame;
  OrdinaryBodies ordinary(dynamics);
  clusters::Destructibles destructibles(dynamics, events);
  effects::Fields fields(dynamics, ordinary, destructibles, events);
  const DestructibleId id = must(destructibles.add(bar(), {}));
  must(destructibles.add(boxes(even_cuts({1, 1, 1}, {1, 1, 1})), {.position = {4, 2, 0}}));
  if (GENERATE(true, false)) fields.add({Anchor{}});
  fields.add({Force{{0, 0, 500}}, Region::box({2, 9, 9}, {4, 0, 0})});
  fields.update(0);
  fields.update(kFrame);
  const auto loads = fields.loads_on(destructibles.all()[id.index].pieces[0].body);
  REQUIRE(loads.size() == 2);
  for (uint32_t i = 0; i < 2; ++i) {
    CHECK(loads[i].piece == 8 + i);
    CHECK(length(loads[i].force - Vec3{0, 0, 250}) < 1e-3f);
  }
}

}  // namespace
}  // namespace rubble::test::field_breaking_test
