// Rings dropped on poles, after "Nonconvex Rigid Bodies with Stacking" (Guendelman, Bridson and
// Fedkiw, 2003).
#include "concave.hpp"

namespace rubble::rings_test {
namespace {

using namespace test;

struct Rings {
  Shape shape;
  float radius, tube;
  Material material{};
};

Rings of_mesh(float radius, float tube, uint32_t segments, uint32_t sides) {
  return {TriangleMesh(ring_mesh(radius, tube, segments, sides)), radius, tube};
}

Rings of_capsules(float radius, float tube, uint32_t segments) {
  // With no resistance, one round tube would rock on others for ever.
  return {ring_of_capsules(radius, tube, segments), radius, tube, {.rolling_resistance = 0.01f}};
}

/// Points on the circle in the middle of a ring's tube.
std::vector<Vec3> core_of(const Transform& pose, float radius) {
  std::vector<Vec3> core;
  core.reserve(64);
  for (int i = 0; i < 64; ++i)
    core.push_back(pose * (about({0, 1, 0}, kTurn * float(i) / 64) * Vec3{radius, 0, 0}));
  return core;
}

/// Whether a loop passes through a ring's hole more often one way than the other.
bool is_linked(const std::vector<Vec3>& loop, const Transform& ring, float radius) {
  int passes = 0;
  Vec3 from = inverse(ring) * loop.back();
  for (const Vec3 point : loop) {
    const Vec3 to = inverse(ring) * point;
    if ((from.y > 0) != (to.y > 0) &&
        length(from + (to - from) * (from.y / (from.y - to.y))) < radius)
      passes += to.y > 0 ? 1 : -1;
    from = to;
  }
  return passes != 0;
}

/// Drops the rings in layers over a square of poles, and checks where they sleep.
void drop(const Rings& rings, int count, int poles_across, uint64_t seed, float speed = 0) {
  const float size = rings.radius + rings.tube, spacing = 2.4f * size;
  const float pole_radius = 0.2f * (rings.radius - rings.tube), pole_height = 8 * size;
  World world;
  add_ground(world);
  std::vector<Vec3> poles;
  for (int x = 0; x < poles_across; ++x) {
    for (int z = 0; z < poles_across; ++z) {
      poles.push_back(Vec3{float(x), 0, float(z)} * spacing);
      add(world, {.shape = Capsule{pole_radius, 2 * pole_height},
                  .motion = Motion::Static,
                  .position = poles.back()});
    }
  }
  Random random(seed);
  std::vector<BodyId> bodies;
  for (size_t i = 0; i < size_t(count); ++i) {
    const size_t layer = i / poles.size();
    const Vec3 above{0, pole_height + spacing * float(1 + layer), 0};
    bodies.push_back(
        add(world, {.shape = rings.shape,
                    .material = rings.material,
                    .position = poles[i % poles.size()] + above + random.in_cube() * (0.19f * size),
                    .rotation = random.rotation(),
                    .velocity = {0, -speed, 0}}));
  }

  const auto awake = [&] {
    return std::ranges::count_if(bodies, [&](BodyId id) { return !state(world, id).sleeping; });
  };
  for (int seconds = 0; seconds < 60 && awake() > 0; ++seconds) run(world, 1);
  CHECK(awake() == 0);

  std::vector<Transform> poses;
  poses.reserve(bodies.size());
  for (const BodyId id : bodies)
    poses.push_back({state(world, id).position, state(world, id).rotation});

  // From the middle of a tube: to the ground, to a pole's side, and to the middle of another.
  float to_ground = size, to_pole = size, to_ring = size;
  int linked = 0, threaded = 0;
  for (const Transform& pose : poses) {
    const std::vector<Vec3> core = core_of(pose, rings.radius);
    for (const Vec3 point : core) to_ground = std::min(to_ground, point.y);
    for (const Vec3 pole : poles) {
      const Vec3 top = pole + Vec3{0, pole_height, 0}, aside{1e3f, 0, 0};
      threaded += is_linked({pole, top, top + aside, pole + aside}, pose, rings.radius) &&
                  std::hypot(pose.position.x - pole.x, pose.position.z - pole.z) < rings.radius;
      for (const Vec3 point : core)
        if (point.y < pole_height)
          to_pole = std::min(to_pole, std::hypot(point.x - pole.x, point.z - pole.z) - pole_radius);
    }
    for (const Transform& other : poses) {
      if (&other == &pose || length(other.position - pose.position) > 2 * size) continue;
      linked += is_linked(core, other, rings.radius);
      for (const Vec3 point : core) {
        const Vec3 p = inverse(other) * point;
        to_ring = std::min(to_ring, std::hypot(std::hypot(p.x, p.z) - rings.radius, p.y));
      }
    }
  }
  CHECK(linked == 0);
  CHECK(threaded > count / 20);
  // The shapes have flat facets, so they are a little thinner than the ring that they stand for.
  CHECK(to_ground > 0.7f * rings.tube);
  CHECK(to_pole > 0.7f * rings.tube);
  CHECK(to_ring > 1.4f * rings.tube);
}

TEST_CASE("a ring that leans on the top of another stops rocking") {
  World world;
  add_ground(world);
  const TriangleMesh ring(ring_mesh(0.5f, 0.125f, 24, 12));
  Random random(1);
  std::vector<BodyId> leaning;
  for (int pair = 0; pair < 60; ++pair) {
    const float z = 3 * float(pair);
    const Quat roll = about({1, 0, 0}, float(random.between(0, 0.2)));
    const Quat spin = about({0, 1, 0}, float(random.between(0, kTurn)));
    add(world, {.shape = ring, .position = {0, 0.125f, z}});
    leaning.push_back(add(world, {.shape = ring,
                                  .position = {float(random.between(0.85, 1.05)), 0.32f, z},
                                  .rotation = roll * about({0, 0, 1}, -0.25f) * spin}));
  }
  run(world, 6);
  for (const BodyId id : leaning) CHECK(state(world, id).sleeping);
}

TEST_CASE("rings dropped on poles come to rest and sleep") {
  SECTION("meshes") { drop(of_mesh(0.5f, 0.125f, 24, 12), 60, 2, 1); }
  SECTION("capsules") { drop(of_capsules(0.5f, 0.125f, 12), 60, 2, 1); }
}

TEST_CASE("small rings that crash down together are not left linked") {
  Rings rings = of_mesh(0.1f, 0.02f, 16, 8);
  rings.material.rolling_resistance = 0.01f;
  drop(rings, 80, 2, 1, 20);
}

TEST_CASE("a thousand rings dropped on poles come to rest and sleep", "[.slow]") {
  SECTION("meshes") { drop(of_mesh(0.5f, 0.125f, 24, 12), 1000, 5, 1); }
  SECTION("small") {
    Rings rings = of_mesh(0.1f, 0.03f, 16, 8);
    rings.material.rolling_resistance = 0.01f;  // Or one may spin for ever on the tip of a pole.
    drop(rings, 1000, 5, 3);
  }
  SECTION("capsules") { drop(of_capsules(0.5f, 0.125f, 12), 1000, 5, 4); }
}

}  // namespace
}  // namespace rubble::rings_test
