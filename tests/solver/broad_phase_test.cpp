// The broad phase's promises, against brute force.
#include "ordinary_bodies.hpp"
#include "stage.hpp"

namespace rubble::dynamics::broad_phase_test {
namespace {

using namespace test;

/// Of beads.
Compound ring(int count) {
  Compound ring;
  for (int i = 0; i < count; ++i)
    ring.parts.push_back({Sphere{0.1f}, about({0, 1, 0}, 6.2832f * i / count) * Vec3{0.5f, 0, 0}});
  return ring;
}

/// Rocks, rings of few and of many colliders, and sensors, which fall on a plane and sleep.
struct Scene {
  Scene(SpatialIndex kind, Vec3 ground_velocity) : dynamics({.broad_phase = kind}) {
    dynamics.context.dt = kFrame;
    must(
        ordinary.add({.shape = Plane{}, .motion = Motion::Kinematic, .velocity = ground_velocity}));
    for (int i = 0; i < 80; ++i) add_one();
  }

  void add_one() {
    const uint32_t sort = random.below(12);
    must(ordinary.add(
        {.shape = sort < 3 ? Shape(ring(sort == 0 ? 30 : 12)) : random_rock(random, 0.3f),
         .motion = sort == 3 ? Motion::Static : Motion::Dynamic,
         .position = multiply(random.in_cube(), {3, 0.6f, 3}) + Vec3{0, 1.2f, 0},
         .rotation = random.rotation(),
         .sensor = sort == 3}));
  }

  void check_pairs() {
    dynamics.pairs.keys.catch_up();
    const Bodies& bodies = dynamics.bodies;
    const Colliders& colliders = dynamics.colliders;
    for (uint32_t a = 0; a < colliders.state.size(); ++a) {
      for (uint32_t b = 0; b < a; ++b) {
        const ColliderState &first = colliders.state[a], &second = colliders.state[b];
        if (first.body == kNone || second.body == kNone) continue;
        if (!may_meet(a, b, colliders) || !can_collide(first.body, second.body, bodies)) continue;
        // A hierarchy may rule out more than bounds do, but nothing that touches.
        const bool has_many = std::max(bodies.compound[first.body].colliders.size(),
                                       bodies.compound[second.body].colliders.size()) == 30;
        const float radii =
            colliders.info[a].geometry->inner_radius() + colliders.info[b].geometry->inner_radius();
        if (has_many && length(first.position - second.position) > radii) continue;
        ++pairs;
        missed_pairs += !dynamics.pairs.keys.contains(a, b);
      }
    }
  }

  /// Asks for the extreme corners of each collider's true bounds.
  void check_queries() {
    const Bodies& bodies = dynamics.bodies;
    std::vector<uint32_t> unindexed, found;
    dynamics.broad_phase().find_unindexed(bodies, unindexed);
    for (uint32_t body = 1; body < bodies.slot_count(); ++body) {
      if (!bodies.exists(body)) continue;
      sleepers += bodies.is_asleep(body);
      if (std::ranges::count(unindexed, body) > 0) continue;
      for (const uint32_t collider : bodies.compound[body].colliders) {
        const Collider& info = dynamics.colliders.info[collider];
        const Transform pose = bodies.pose_of(body, info.offset);
        const Bounds box =
            bounds_of(*info.geometry, to_matrix(pose.rotation), *dynamics.context.hull_kernels);
        for (const Vec3 corner : {pose.position + box.low, pose.position + box.high}) {
          found.clear();
          dynamics.broad_phase().query(Bounds{corner, corner}, found);
          missed_bodies += std::ranges::count(found, body) != 1;
        }
      }
    }
  }

  void step() {
    dynamics.apply_gravity();
    dynamics.update_bounds();
    dynamics.find_pairs();
    check_pairs();
    dynamics.find_contacts();
    dynamics.color_contacts();
    dynamics.solve();
    dynamics.stop_strays();
    dynamics.settle();
    check_queries();
  }

  Random random{1};
  Dynamics dynamics;
  OrdinaryBodies ordinary{dynamics};
  size_t pairs = 0, sleepers = 0, missed_pairs = 0, missed_bodies = 0;
};

TEST_CASE("the broad phase misses no pair, and between steps no body") {
  for (const SpatialIndex kind : {SpatialIndex::Tree, SpatialIndex::Grid, SpatialIndex::Hybrid}) {
    CAPTURE(kind);
    Scene scene(kind, {});
    for (uint32_t step = 1; step <= 200; ++step) {
      scene.step();
      if (step % 20 != 0) continue;
      scene.ordinary.remove(step / 20);
      scene.add_one();
      scene.check_queries();
    }
    CHECK(scene.pairs > 10000);
    CHECK(scene.sleepers > 100);
    CHECK(scene.missed_pairs == 0);
    CHECK(scene.missed_bodies == 0);
  }
}

TEST_CASE("a plane that rises meets everything above it") {
  Scene scene(SpatialIndex::Tree, {0, 3, 0});
  for (int step = 0; step < 60; ++step) scene.step();
  CHECK(scene.missed_pairs == 0);
  const Bodies& bodies = scene.dynamics.bodies;
  for (uint32_t body = 1; body < bodies.slot_count(); ++body)
    if (bodies.is_dynamic(body)) CHECK(bodies.position[body].y > 3);
}

}  // namespace
}  // namespace rubble::dynamics::broad_phase_test
