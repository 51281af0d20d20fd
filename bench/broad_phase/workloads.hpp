// Recordings of what a broad phase is asked, from simulations of boxes.
#pragma once

#include <cstdint>
#include <rubble/world.hpp>
#include <string_view>
#include <vector>

namespace rubble::bench {

struct Workload {
  std::string_view name;
  bool sleep = false;
  std::vector<BodyOptions> bodies;  ///< All boxes.
};

std::vector<Workload> workloads();

inline constexpr int kSteps = 90;
inline constexpr float kStep = 1.0f / 60;

/// A world with the workload's bodies on a plane.
World make_world(const Workload& workload, SpatialIndex index, std::vector<BodyId>& bodies);

struct Move {
  uint32_t id;
  Bounds box;
};
/// For each step, the bodies that left their padded bounds. The first has them all.
using Recording = std::vector<std::vector<Move>>;

Recording record(const Workload& workload);

}  // namespace rubble::bench
