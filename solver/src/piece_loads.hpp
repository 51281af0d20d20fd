#pragma once

#include <cstdint>
#include <rubble/handles.hpp>
#include <rubble/math.hpp>
#include <vector>

namespace rubble {

/// What one field does to one piece throughout a step, about its centre of mass and in the world.
struct PieceLoad {
  DestructibleId destructible;
  uint32_t piece = 0;
  Vec3 force;   ///< N
  Vec3 torque;  ///< N·m
};

/// Fields list these afresh in each step, for the clusters that have bonds: anchored, asleep or
/// awake. Gravity is not among them.
using PieceLoads = std::vector<PieceLoad>;

}  // namespace rubble
