// A thousand random scenes. scripts/soak runs them.
#include <rubble/join.hpp>

#include "blocks.hpp"
#include "stage.hpp"

namespace rubble::test::soak_test {
namespace {

Shape random_shape(Random& random, float size) {
  switch (random.below(6)) {
    case 0: return Sphere{size};
    case 1: return Box{(Vec3{1.1f, 1.1f, 1.1f} + random.in_cube()) * size};
    case 2: return Capsule{size / 3, size};
    case 3: return TaperedCapsule{size / 2, size / 5, size};
    case 4:
      return Compound{{{Sphere{size / 2}, {size / 2, 0, 0}}, {Box{Vec3{1, 0.3f, 0.3f} * size}}}};
    default: return random_rock(random, size);
  }
}

Collection random_asset(Random& random) {
  const Vec3 size = Vec3{0.8f, 0.8f, 0.8f} + random.in_cube() * 0.7f;
  if (random.below(4) == 0) return must(to_collection(Box{size}));
  const auto count = [&] { return 1 + int(random.below(5)); };
  return boxes(even_cuts(size, {count(), count(), count()}));
}

/// Nothing in it does work, and nothing overlaps at first.
struct RandomScene {
  explicit RandomScene(uint64_t seed) {
    Random random(seed);
    HeightField hills{.columns = 9, .size = {30, 30}};
    for (int i = 0; i < 81; ++i) hills.heights.push_back(share(random));
    add_ground(world);
    if (random.below(2) == 0) add(world, {.shape = hills, .motion = Motion::Static});
    const float speed = float(random.between(0, 20));
    for (uint32_t cell = 0, count = 2 + random.below(25); cell < count; ++cell) {
      const uint32_t layer = cell / 9, row = cell / 3 % 3;
      const Vec3 place = Vec3{float(cell % 3) - 1, float(layer) + 1, float(row) - 1} * 2.7f;
      const Vec3 velocity = (random.in_cube() * 0.3f - normalized(place)) * speed * share(random);
      Material material = materials::stock[random.below(8)].material;
      material.restitution = random.below(3) == 0 ? 0.8f * share(random) : 0;
      if (random.below(3) == 0) {
        destructibles.push_back(must(world.add_destructible(
            random_asset(random), {.material = material,
                                   .position = place,
                                   .rotation = random.rotation(),
                                   .velocity = velocity,
                                   .cutting = {random.below(3) == 0 ? 12u : 0u, 0.1f, 60}})));
        continue;
      }
      bodies.push_back(add(world, {.shape = random_shape(random, float(random.between(0.05, 0.6))),
                                   .material = material,
                                   .position = place,
                                   .rotation = random.rotation(),
                                   .velocity = velocity}));
      const JointType types[] = {FixedJoint{}, BallJoint{}, HingeJoint{random.direction()},
                                 SliderJoint{random.direction()}};
      if (bodies.size() > 1 && random.below(5) == 0)
        must(world.add_joint({types[random.below(4)], bodies.end()[-2], bodies.back(), place}));
    }
  }

  /// Of height and speed, in joules. Spin starts at zero, and shows as speed at the next contact.
  double energy() const {
    double sum = 0;
    const auto count = [&](float mass, Vec3 position, Vec3 velocity, Vec3 spin) {
      sum += mass * (kGravity * position.y + length_squared(velocity) / 2);
      REQUIRE(is_finite(spin));
    };
    for (const BodyId id : bodies) {
      const BodyState body = state(world, id);
      count(body.mass, body.position, body.velocity, body.angular_velocity);
    }
    for (const DestructibleId id : destructibles)
      for (const PieceState& piece : pieces_of(world, id))
        if (!piece.removed) count(piece.mass, piece.center, piece.velocity, piece.angular_velocity);
    return sum;
  }

  World world;
  std::vector<BodyId> bodies;
  std::vector<DestructibleId> destructibles;
};

void check_scenes(uint64_t count) {
  double worst = 0;
  for (uint64_t seed = 1; seed <= count; ++seed) {
    CAPTURE(seed);
    RandomScene scene(seed);
    const double start = scene.energy();
    double most = start;
    for (int tenth = 0; tenth < 30; ++tenth) {
      run(scene.world, 0.1f);
      const double now = scene.energy();
      REQUIRE(std::isfinite(now));
      most = std::max(most, now);
    }
    CHECK(most < 1.1 * start);
    worst = std::max(worst, most / start);
  }
  if (count > 100) WARN("The most energy was " << worst << " times that at the start.");
}

TEST_CASE("random scenes stay finite, and gain no energy") { check_scenes(12); }
TEST_CASE("nor do a thousand", "[soak]") { check_scenes(1000); }

}  // namespace
}  // namespace rubble::test::soak_test
