// A shot wall, recorded, with what the world itself said in each frame.
#pragma once

#include <rubble/cache.hpp>
#include <rubble/recorder.hpp>

#include "solver/blocks.hpp"
#include "solver/stage.hpp"
#include "support/files.hpp"

namespace rubble::test {

inline const DestructibleOptions kWall{.material = materials::concrete, .position = {0, 1, 0}};
inline const BodyOptions kBall{.shape = Sphere{0.15f},
                               .material = {.density = 7800},
                               .position = {0.03f, 1.22f, -2},
                               .velocity = {0, 0, 25}};

inline Collection wall_of_blocks() { return boxes(even_cuts({2, 2, 0.1f}, {12, 12, 1})); }

inline DestructibleState state_of(const World& world, DestructibleId id) {
  DestructibleState whole{pieces_of(world, id), {}};
  for (uint32_t bond = 0; bond < world.broken_bonds(id).size(); ++bond)
    whole.bonds.push_back(must(world.bond(id, bond)));
  return whole;
}

struct Footage {
  static constexpr uint32_t kFrames = 91;

  ScratchFolder folder;
  std::vector<DestructibleState> walls;
  std::vector<BodyState> balls;
  Cache cache = shoot();

  Cache shoot() {
    World world;
    add_ground(world);
    const DestructibleId wall = must(world.add_destructible(wall_of_blocks(), kWall));
    must(world.add_field({.effect = Anchor{}, .region = Region::below(0.05f)}));
    const BodyId ball = add(world, kBall);
    Recorder recorder = must(Recorder::create(folder / "wall.rcache", world));
    must(recorder.add("wall", wall));
    must(recorder.add("ball", ball, kBall.shape));
    for (uint32_t frame = 0; frame < kFrames; ++frame) {
      if (frame > 0) must(world.step(kFrame));
      must(recorder.record());
      walls.push_back(state_of(world, wall));
      balls.push_back(state(world, ball));
    }
    must(recorder.finish());
    return must(load_cache(folder / "wall.rcache"));
  }
};

inline const Footage& footage() {
  static const Footage shot;
  return shot;
}

}  // namespace rubble::test
