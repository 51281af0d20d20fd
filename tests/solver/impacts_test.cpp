// Impacts on stock materials and directed fabrics. A build without fracturing has no such pieces.
#if __has_include(<rubble/fracture.hpp>)

#include <rubble/fracture.hpp>
#include <rubble/materials.hpp>

#include "blocks.hpp"
#include "bowl.hpp"
#include "stage.hpp"

namespace rubble::test::impacts_test {
namespace {

Collection fractured(Vec3 size, uint32_t pieces, uint64_t seed) {
  return must(fracture(must(to_mesh(Box{size})), {.pieces = pieces, .seed = seed}));
}

BodyId shoot(World& world, Vec3 position, Vec3 velocity, float radius = 0.15f,
             float density = 7800) {
  return add(world, {.shape = Sphere{radius},
                     .material = {.density = density},
                     .position = position,
                     .velocity = velocity});
}

/// The share of the mass that is in the biggest cluster.
float biggest_share(const World& world, DestructibleId id) {
  const std::vector<PieceState> pieces = pieces_of(world, id);
  std::vector<float> masses(pieces.size());
  float all = 0;
  for (const PieceState& piece : pieces) {
    masses[piece.cluster] += piece.mass;
    all += piece.mass;
  }
  return std::ranges::max(masses) / all;
}

float total_damage(const World& world, DestructibleId id) {
  float sum = 0;
  for (uint32_t bond = 0; bond < world.broken_bonds(id).size(); ++bond)
    sum += must(world.bond(id, bond)).damage;
  return sum;
}

/// A slab of 2 × 2 × 0.2 m about the origin, held at both sides, with no gravity.
struct Slab {
  explicit Slab(const DestructibleOptions& options = {})
      : collection(boxes(even_cuts({2, 2, 0.2f}, {13, 13, 1}))),
        id(must(world.add_destructible(collection, options))) {
    for (const float x : {-1.0f, 1.0f})
      must(world.add_field({Anchor{}, Region::box({0.1f, 3, 1}, {x, 0, 0})}));
  }

  /// Returns the ball's velocity afterwards, and takes it away.
  float hit(float speed, float x = 0, float dt = kFrame) {
    const BodyId ball = shoot(world, {x, 0, -0.27f}, {0, 0, speed});
    run(world, 0.1f, dt);
    const float after = state(world, ball).velocity.z;
    must(world.remove(ball));
    return after;
  }

  World world{{.gravity = {}}};
  Collection collection;
  DestructibleId id;
};

/// The fastest hit, to within a tenth, that breaks no bond of a sound slab.
float fastest_harmless_hit() {
  for (float speed = 0.3f;; speed *= 1.1f) {
    Slab slab;
    slab.hit(speed * 1.1f);
    if (count_broken(slab.world, slab.id) > 0) return speed;
  }
}

struct Totals {
  void add(double added, Vec3 center, Vec3 velocity, Vec3 spin, Vec3 spin_momentum) {
    mass += added;
    momentum += Vec3d(velocity) * added;
    angular += cross(Vec3d(center), Vec3d(velocity) * added) + Vec3d(spin_momentum);
    energy += (added * length_squared(velocity) + dot(spin, spin_momentum)) / 2;
  }
  void add(const World& world, DestructibleId id, const Collection& collection) {
    const std::vector<PieceState> pieces = pieces_of(world, id);
    for (size_t i = 0; i < pieces.size(); ++i) {
      const PieceState& p = pieces[i];
      const Vec3 spin = inverse(p.rotation) * p.angular_velocity;
      add(p.mass, p.center, p.velocity, p.angular_velocity,
          p.rotation * (collection.pieces()[i].gyration * spin) * p.mass);
    }
  }

  double mass = 0, energy = 0;
  Vec3d momentum, angular;
};

TEST_CASE("a shot through a wall comes out alike for any piece count and frame rate") {
  std::vector<float> speeds, shares;  // Means over the seeds.
  for (const uint32_t pieces : {500, 2000}) {
    const size_t first = speeds.size();
    speeds.resize(first + 3);
    shares.resize(first + 3);
    for (uint64_t seed = 1; seed <= 3; ++seed) {
      const Collection collection = fractured({4, 3, 0.2f}, pieces, seed);
      size_t row = first;
      for (const float fps : {30.0f, 60.0f, 240.0f}) {
        World world;
        add_ground(world);
        const DestructibleId wall =
            must(world.add_destructible(collection, {.position = {0, 1.5f, 0}}));
        must(world.add_field({Anchor{}, Region::box({5, 0.1f, 1})}));
        const BodyId ball = shoot(world, {0, 1.7f, -3}, {0, 0, 20});
        run(world, 1.0f / 3, 1 / fps);
        speeds[row] += state(world, ball).velocity.z / 3;
        for (const PieceState& piece : pieces_of(world, wall))
          if (!piece.fixed) shares[row] += piece.mass / (2400 * 2.4f) / 3;
        ++row;
      }
    }
  }
  CAPTURE(speeds, shares);
  CHECK(std::ranges::min(speeds) > 5);
  CHECK(std::ranges::max(speeds) < 1.25f * std::ranges::min(speeds));
  CHECK(std::ranges::min(shares) > 0.005f);
  CHECK(std::ranges::max(shares) - std::ranges::min(shares) < 0.1f);
}

TEST_CASE("a ceramic bowl survives a fall of 1 cm, and shatters from 1.5 m") {
  const uint32_t pieces = GENERATE(20, 60, 200);
  const uint64_t seed = GENERATE(1, 2);
  const Collection bowl = must(fracture(bowl_mesh(0.1f, 0.005f), {.pieces = pieces, .seed = seed}));
  for (const float fps : {30.0f, 60.0f, 240.0f})
    for (const float height : {0.01f, 1.5f}) {
      CAPTURE(pieces, seed, fps, height);
      World world;
      add_ground(world);
      const DestructibleId id = must(world.add_destructible(
          bowl, {.material = materials::ceramic, .position = {0, height, 0}}));
      run(world, 0.65f, 1 / fps);
      if (height < 1) {
        CHECK(count_broken(world, id) == 0);
        CHECK(total_damage(world, id) == 0);
      } else {
        CHECK(count_clusters(world, id) >= pieces / 4);
        CHECK(biggest_share(world, id) < 0.5f);
      }
    }
}

TEST_CASE("a ceramic bowl that lands on the edge of its foot shatters too") {
  const uint32_t pieces = GENERATE(30, 120);
  const uint64_t seed = GENERATE(1, 2, 3);
  CAPTURE(pieces, seed);
  const Collection bowl = must(fracture(bowl_mesh(0.1f, 0.007f), {.pieces = pieces, .seed = seed}));
  World world;
  add_ground(world);
  const DestructibleId id = must(world.add_destructible(bowl, {.material = materials::ceramic,
                                                               .position = {0, 1.5f, 0},
                                                               .angular_velocity = {0, 0, 1.2f}}));
  run(world, 0.65f);
  CHECK(biggest_share(world, id) < 0.5f);
}

TEST_CASE("a ceramic bowl that lands on its rim survives 1 cm, and shatters from 1.5 m") {
  const uint32_t pieces = GENERATE(30, 120);
  const Collection bowl = must(fracture(bowl_mesh(0.1f, 0.007f), {.pieces = pieces}));
  for (const float tilt : {0.0f, 0.2f})
    for (const float height : {0.01f, 1.5f}) {
      CAPTURE(pieces, tilt, height);
      const float depth = 0.0921f * std::cos(tilt) + 0.1f * std::sin(tilt);
      World world;
      add_ground(world);
      const DestructibleId id = must(world.add_destructible(
          bowl, {.material = materials::ceramic,
                 .position = {0, height + depth, 0},
                 .rotation = about({1, 0, 0}, std::numbers::pi_v<float> - tilt)}));
      run(world, 0.65f);
      if (height < 1)
        CHECK(count_broken(world, id) == 0);
      else
        CHECK(biggest_share(world, id) < 0.5f);
    }
}

TEST_CASE("a pane of glass that lands flat shatters") {
  const float thickness = GENERATE(0.005f, 0.02f);
  World world;
  add_ground(world);
  const DestructibleId id = must(world.add_destructible(
      fractured({1, thickness, 1}, 60, 1),
      {.material = materials::glass, .position = {0, 0.05f, 0}, .velocity = {0, -8, 0}}));
  run(world, 0.05f);
  CHECK(biggest_share(world, id) < 0.5f);
}

TEST_CASE("cracks run from a shot in a window most of the way to its frame") {
  const uint64_t seed = GENERATE(1, 2, 3);
  const Collection pane =
      must(fracture(must(to_mesh(Box{{1, 1, 0.005f}})),
                    {.pieces = 220, .seed = seed, .pattern = patterns::Radial{.center = Vec3{}}}));
  World world({.gravity = {}});
  const DestructibleId id = must(world.add_destructible(pane, {.material = materials::glass}));
  for (const float side : {-0.5f, 0.5f}) {
    must(world.add_field({Anchor{}, Region::box({0.01f, 2, 1}, {side, 0, 0})}));
    must(world.add_field({Anchor{}, Region::box({2, 0.01f, 1}, {0, side, 0})}));
  }
  shoot(world, {0, 0, -0.1f}, {0, 0, 40}, 0.02f);
  run(world, 0.1f);
  int far_and_radial = 0;
  for (uint32_t i = 0; i < pane.bonds().size(); ++i) {
    const Bond& bond = pane.bonds()[i];
    far_and_radial += world.broken_bonds(id)[i] && length(bond.center) > 0.3f &&
                      std::abs(dot(bond.normal, normalized(bond.center))) < 0.5f;
  }
  CHECK(far_and_radial >= 3);
  CHECK(biggest_share(world, id) > 0.5f);
}

TEST_CASE("a wooden beam on two supports stops only what it can store by bending") {
  // It stores about 1.5 kJ: the strength squared, times the volume, over 18 times the modulus.
  const Collection beam =
      must(fracture(must(to_mesh(Box{{3, 0.12f, 0.16f}})),
                    {.pieces = 150, .seed = 1, .pattern = patterns::Splinter{.stretch = 10}}));
  for (const float speed : {1.0f, 6.0f}) {  // 0.3 and 10 kJ.
    CAPTURE(speed);
    World world;
    const DestructibleId id = must(world.add_destructible(beam, {.material = materials::wood}));
    for (const float x : {-1.35f, 1.35f})
      add(world,
          {.shape = Box{{0.3f, 0.8f, 0.6f}}, .motion = Motion::Static, .position = {x, -0.46f, 0}});
    const BodyId ball = shoot(world, {0, 0.33f, 0}, {0, -speed, 0}, 0.26f);
    run(world, 0.05f);
    CHECK((state(world, ball).velocity.y < -0.7f * speed) == (speed > 1));
    CHECK((biggest_share(world, id) < 0.75f) == (speed > 1));
  }
}

TEST_CASE("a hit on a free, spinning block keeps angular momentum, wherever in the step it falls") {
  const uint64_t seed = GENERATE(1, 2, 3);
  const float start = GENERATE(-0.2f, -0.45f, -0.7f);
  CAPTURE(seed, start);
  const Collection collection = fractured({0.4f, 0.3f, 0.2f}, 40, seed);
  World world({.gravity = {}});
  const DestructibleId block = must(world.add_destructible(
      collection, {.velocity = {1, 0.5f, 0}, .angular_velocity = {2, -3, 4}}));
  const BodyId ball = shoot(world, {0.05f, 0.05f, start}, {0, 0, 40}, 0.04f);
  const auto totals = [&] {
    Totals sum;
    sum.add(world, block, collection);
    const BodyState s = state(world, ball);
    sum.add(s.mass, s.position, s.velocity, s.angular_velocity,
            s.angular_velocity * (0.4f * s.mass * 0.04f * 0.04f));
    return sum;
  };
  const Totals before = totals();
  must(world.step(kFrame));
  const Totals after = totals();
  REQUIRE(count_broken(world, block) > 0);
  // What is left comes from the rigid solver, as the fragments rub on each other.
  CHECK(length(after.angular - before.angular) < 0.01 * length(before.angular));
  CHECK(after.energy < before.energy);
}

TEST_CASE("a thrown stone goes through a window, and a tossed pebble does not") {
  const float thickness = GENERATE(0.004f, 0.006f);
  const uint64_t seed = GENERATE(1, 2);
  const Collection pane = fractured({1, 1, thickness}, 300, seed);
  for (const bool thrown : {true, false}) {
    CAPTURE(thickness, seed, thrown);
    World world;
    const DestructibleId id = must(world.add_destructible(pane, {.material = materials::glass}));
    for (const float side : {-0.5f, 0.5f}) {
      must(world.add_field({Anchor{}, Region::box({0.01f, 2, 1}, {side, 0, 0})}));
      must(world.add_field({Anchor{}, Region::box({2, 0.01f, 1}, {0, side, 0})}));
    }
    const BodyId stone =
        shoot(world, {0, 0, -0.1f}, {0, 0, thrown ? 15.0f : 3.0f}, thrown ? 0.03f : 0.01f, 2600);
    run(world, 0.15f);
    CHECK((state(world, stone).position.z > 0.1f) == thrown);
    CHECK((count_broken(world, id) > 0) == thrown);
  }
}

TEST_CASE("a wooden beam bears a blow that breaks one of concrete, and yields to a harder") {
  const Collection beam = fractured({2, 0.1f, 0.1f}, 100, 1);
  const auto clusters_after = [&](const Material& material, float speed) {
    World world({.gravity = {}});
    const DestructibleId id = must(world.add_destructible(beam, {.material = material}));
    for (const float x : {-1.0f, 1.0f})
      must(world.add_field({Anchor{}, Region::box({0.01f, 1, 1}, {x, 0, 0})}));
    shoot(world, {0, 0, -0.16f}, {0, 0, speed}, 0.1f);
    run(world, 0.15f);
    return count_clusters(world, id);
  };
  CHECK(clusters_after(materials::concrete, 3) > 1);
  CHECK(clusters_after(materials::wood, 3) == 1);
  CHECK(clusters_after(materials::wood, 20) > 2);
}

TEST_CASE("hits that are each too weak add up, but gentle ones never do") {
  const float speed = fastest_harmless_hit();
  Slab slab;
  for (int hit = 0; hit < 20; ++hit) slab.hit(0.5f * speed);
  CHECK(total_damage(slab.world, slab.id) == 0);

  slab.hit(speed);
  const float once = total_damage(slab.world, slab.id);
  CHECK(once > 0);
  CHECK(count_broken(slab.world, slab.id) == 0);
  for (int hit = 0; hit < 10; ++hit) slab.hit(speed);
  CHECK(count_broken(slab.world, slab.id) > 0);

  for (const float fps : {30.0f, 100.0f, 240.0f}) {
    Slab other;
    other.hit(speed, 0, 1 / fps);
    CHECK(total_damage(other.world, other.id) == Approx(once).epsilon(0.2));
  }
}

TEST_CASE("a damaged slab breaks under a hit that is too slow to start a wave in a sound one") {
  Slab slab;
  must(slab.world.damage({.radius = 0.5f, .amount = 0.9f}));
  run(slab.world, kFrame);
  REQUIRE(count_broken(slab.world, slab.id) == 0);
  slab.hit(0.5f);
  CHECK(count_broken(slab.world, slab.id) > 0);
}

TEST_CASE("each part of a slab breaks as its own material and strength say") {
  const Region right = Region::box({1, 3, 1}, {0.5f, 0, 0});
  SECTION("plaster beside stone") {
    for (const float x : {-0.45f, 0.45f}) {
      Slab slab({.material = materials::stone,
                 .zones = {{.region = right, .material = materials::plaster}}});
      CHECK((slab.hit(8, x) > 1) == (x > 0));
    }
  }
  SECTION("an unbreakable half") {
    for (const float x : {-0.45f, 0.45f}) {
      Slab slab({.zones = {{.region = right, .strength = kUnbreakable}}});
      const float speed = slab.hit(30, x);
      CHECK(std::isfinite(speed));
      CHECK((speed > 1) == (x < 0));
      for (uint32_t bond = 0; bond < slab.collection.bonds().size(); ++bond)
        if (slab.collection.bonds()[bond].center.x > 0.2f)
          REQUIRE_FALSE(slab.world.broken_bonds(slab.id)[bond]);
    }
  }
  SECTION("a weak half") {
    Slab slab({.zones = {{.region = right, .strength = 0.05f}}});
    slab.hit(0.4f, 0.45f);
    CHECK(count_broken(slab.world, slab.id) > 0);
  }
}

TEST_CASE("a cluster that no wave can break strikes as a rigid body") {
  const DestructibleOptions by_thresholds{.damage_thresholds = {1e8f}},
      unbreakable{.zones = {{.strength = kUnbreakable}}};
  for (DestructibleOptions options : {by_thresholds, unbreakable}) {
    Slab slab;
    options.position = {0, 0, -0.4f};
    options.velocity = {0, 0, 25};
    const DestructibleId block =
        must(slab.world.add_destructible(boxes(even_cuts({0.4f, 0.4f, 0.4f}, {3, 3, 3})), options));
    run(slab.world, 0.1f);
    CHECK(count_broken(slab.world, block) == 0);
    CHECK(count_clusters(slab.world, slab.id) > 5);
    CHECK(pieces_of(slab.world, block)[13].center.z > 0.2f);
  }
}

TEST_CASE("an oblique hit that cracks a slab is braked by friction, and spins the ball") {
  for (const float friction : {0.0f, 0.1f}) {
    Slab slab({.material = {.friction = friction}});
    const BodyId ball = add(slab.world, {.shape = Sphere{0.08f},
                                         .material = {.density = 7800, .friction = friction},
                                         .position = {0, 0, -0.181f},
                                         .velocity = {0, 16, 14}});
    must(slab.world.step(1e-3f));
    REQUIRE(count_broken(slab.world, slab.id) > 0);
    // It slides throughout, so Coulomb's law ties the two impulses.
    const BodyState after = state(slab.world, ball);
    const float braking = friction * (14 - after.velocity.z);
    CHECK(after.velocity.z < 8);
    CHECK(after.angular_velocity.x * 0.08f == Approx(2.5f * braking).margin(0.2));
  }
}

TEST_CASE("clusters that meet off centre keep mass and both momenta, and gain no energy") {
  const uint64_t seed = GENERATE(1, 2, 3);
  const Collection collection = fractured({0.8f, 0.6f, 0.5f}, 60, seed);
  World world({.gravity = {}});
  const std::array ids{must(world.add_destructible(collection, {.angular_velocity = {0, 0, 3}})),
                       must(world.add_destructible(collection, {.material = materials::brick,
                                                                .position = {0.3f, 0.2f, -0.9f},
                                                                .rotation = about({0, 1, 0}, 0.4f),
                                                                .velocity = {3, 0, 25}}))};
  const auto totals = [&] {
    Totals sum;
    for (const DestructibleId id : ids) sum.add(world, id, collection);
    return sum;
  };
  const Totals before = totals();
  for (int step = 0; step < 20; ++step) {
    must(world.step(1.0f / 240));
    const Totals now = totals();
    CHECK(now.mass == Approx(before.mass));
    CHECK(length(now.momentum - before.momentum) < 1e-3 * length(before.momentum));
    CHECK(length(now.angular - before.angular) < 0.03 * length(before.angular));
    CHECK(now.energy < before.energy * (1 + 1e-5));
  }
  CHECK(count_clusters(world, ids[1]) > 3);
}

TEST_CASE("pieces collide with each other once their bond is gone") {
  World world;
  add_ground(world);
  const DestructibleId stack = must(world.add_destructible(
      boxes(even_cuts({0.4f, 1.2f, 0.4f}, {1, 3, 1})), {.position = {0, 0.6f, 0}}));
  must(world.damage({.radius = 5}));
  run(world, 2);
  REQUIRE(count_clusters(world, stack) == 3);
  CHECK(pieces_of(world, stack)[2].center.y == Approx(1).margin(0.02));
}

TEST_CASE("a cluster that is knocked off a tower tumbles, and breaks again when it lands") {
  World world;
  add_ground(world);
  const DestructibleId post =
      must(world.add_destructible(fractured({0.3f, 3, 0.3f}, 100, 2), {.position = {0, 9.5f, 0}}));
  must(world.add_field({Anchor{}, Region::box({1, 0.1f, 1}, {0, 8, 0})}));
  shoot(world, {0, 8.6f, -0.4f}, {0, 0, 10});
  run(world, 0.8f);
  const float in_the_air = biggest_share(world, post);
  REQUIRE(in_the_air > 0.2f);
  run(world, 2.5f);
  CHECK(biggest_share(world, post) < 0.75f * in_the_air);
}

TEST_CASE("a swung kinematic hammer breaks a free block, and is not slowed") {
  const float fps = GENERATE(30.0f, 240.0f);
  World world({.gravity = {}});
  const DestructibleId block = must(world.add_destructible(fractured({0.5f, 0.5f, 0.5f}, 50, 1)));
  const BodyId hammer = add(world, {.shape = Box{{0.2f, 0.2f, 0.2f}},
                                    .motion = Motion::Kinematic,
                                    .position = {0.05f, 0, -1},
                                    .velocity = {0, 0, 20}});
  run(world, 0.2f, 1 / fps);
  CHECK(count_clusters(world, block) > 5);
  CHECK(state(world, hammer).velocity == Vec3{0, 0, 20});
}

}  // namespace
}  // namespace rubble::test::impacts_test

#endif
