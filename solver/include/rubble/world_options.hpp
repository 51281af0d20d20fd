#pragma once

#include <cstdint>
#include <memory>
#include <rubble/executor.hpp>
#include <rubble/math.hpp>
#include <rubble/simd.hpp>

namespace rubble {

/// How the broad phase finds what is near what. All give the same bits, at different speeds.
enum class SpatialIndex : uint8_t {
  Tree,
  Grid,
  Hybrid,  ///< A tree with grids for leaves.
};

struct WorldOptions {
  Vec3 gravity{0, -9.81f, 0};
  bool sleep = true;                     ///< Whether bodies at rest stop costing time.
  std::shared_ptr<Executor> executor{};  ///< Null for the calling thread alone.
  Simd simd = Simd::Best;                ///< One that is not supported counts as Best.
  SpatialIndex broad_phase = SpatialIndex::Tree;
  /// The most clusters that count as Debris. Beyond it, the least important go at once.
  uint32_t max_debris = ~0u;
  float collision_speed = 1;  ///< m/s; a slower hit is not in Events::collisions.
  float trail_speed = 5;      ///< m/s; a slower cluster is not in Events::trails.
};

}  // namespace rubble
