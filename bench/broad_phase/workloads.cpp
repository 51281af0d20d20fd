#include "workloads.hpp"

#include "collision/geometry.hpp"
#include "core/random.hpp"
#include "support.hpp"

namespace rubble::bench {
namespace {

Vec3 lattice_point(int i, int across) {
  const int row = i / across % across, layer = i / (across * across);
  return {float(i % across), float(layer) + 0.5f, float(row)};
}

Workload pile(Random& random) {
  Workload pile{"dense pile"};
  for (int i = 0; i < 4000; ++i)
    pile.bodies.push_back({.shape = Box{Vec3{0.2f, 0.2f, 0.2f} + random.in_cube() * 0.05f},
                           .position = lattice_point(i, 16) * 0.4f,
                           .rotation = random.rotation()});
  return pile;
}

/// Its foot is kicked out from under it.
Workload tower(Random& random) {
  Workload tower{"collapsing tower"};
  for (int i = 0; i < 3200; ++i)
    tower.bodies.push_back({.shape = Box{{0.29f, 0.3f, 0.29f}},
                            .position = lattice_point(i, 8) * 0.3f,
                            .velocity = random.in_cube() * (i < 800 ? 6 : 0.5f)});
  return tower;
}

/// From 2 cm to 2 m across.
Workload mixed(Random& random) {
  Workload mixed{"mixed sizes"};
  for (int i = 0; i < 4000; ++i) {
    const auto size = float(i % 10 == 0 ? random.between(0.1, 0.2) : random.between(0.02, 0.06));
    mixed.bodies.push_back({.shape = Box{{size, size, size}},
                            .position = lattice_point(i, 20) * 0.3f + Vec3{0, 2, 0},
                            .rotation = random.rotation()});
  }
  for (int i = 0; i < 9; ++i)
    mixed.bodies.push_back({.shape = Box{{2, 2, 2}}, .position = lattice_point(i, 3) * 2.2f});
  return mixed;
}

/// A square kilometre of crates, of which one in fifty is thrown.
Workload sparse(Random& random) {
  Workload sparse{"sparse, most asleep", true};
  for (int i = 0; i < 40000; ++i) {
    const Vec3 jitter = multiply(random.in_cube(), {1.5f, 0, 1.5f});
    sparse.bodies.push_back(
        {.shape = Box{{1, 1, 1}},
         .position = multiply(lattice_point(i, 200), {5, 1, 5}) + jitter,
         .velocity = i % 50 == 0 ? random.in_cube() * 10 + Vec3{0, 15, 0} : Vec3{}});
  }
  return sparse;
}

Workload explosion(Random& random) {
  Workload explosion{"explosion"};
  for (int i = 0; i < 8000; ++i) {
    const Vec3 position = lattice_point(i, 20) * 0.2f;
    explosion.bodies.push_back({.shape = Box{{0.15f, 0.15f, 0.15f}},
                                .position = position,
                                .velocity = (position - Vec3{2, 0, 2}) * 5 + random.in_cube() * 2});
  }
  return explosion;
}

}  // namespace

std::vector<Workload> workloads() {
  Random random(1);
  return {pile(random), tower(random), mixed(random), sparse(random), explosion(random)};
}

World make_world(const Workload& workload, SpatialIndex index, std::vector<BodyId>& bodies) {
  World world({.sleep = workload.sleep, .broad_phase = index});
  must(world.add_body({.shape = Plane{}, .motion = Motion::Static}));
  for (const BodyOptions& body : workload.bodies) bodies.push_back(must(world.add_body(body)));
  return world;
}

Recording record(const Workload& workload) {
  std::vector<BodyId> bodies;
  World world = make_world(workload, SpatialIndex::Tree, bodies);
  std::vector<Bounds> padded(bodies.size());
  Recording recording(kSteps);
  for (std::vector<Move>& moves : recording) {
    for (uint32_t id = 0; id < bodies.size(); ++id) {
      const BodyState state = must(world.body(bodies[id]));
      const Vec3 half = std::get<Box>(workload.bodies[id].shape).size / 2;
      const Bounds turned = collision::rotated({-half, half}, to_matrix(state.rotation));
      const auto over = [&](float steps) {
        const Vec3 now = state.position, later = now + state.velocity * (steps * kStep);
        return collision::operator+(turned, Bounds{min(now, later), max(now, later)});
      };
      if (padded[id].contains(over(1))) continue;
      padded[id] = over(2.5f).grown(0.05f * length(half));
      moves.push_back({id, padded[id]});
    }
    must(world.step(kStep));
  }
  return recording;
}

}  // namespace rubble::bench
