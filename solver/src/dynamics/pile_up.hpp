// Continuous collision for bodies of several parts, which could be left linked like a chain.
#pragma once

#include <vector>

#include "collision/prober.hpp"
#include "dynamics/broad_phase.hpp"
#include "dynamics/ties.hpp"

namespace rubble::dynamics {

/// Two bodies that fly along together have no contact. If the first is stopped during a step, the
/// second runs into it. Contacts would part two convex bodies again, but not two rings. So their
/// paths are followed, turning and all, and both are cut short where they would go deep into each
/// other. They keep their velocities for the next step's contacts.
///
/// Paths only get shorter, and where the step began nothing was linked, so this comes to an end.
class PileUp {
 public:
  struct Scene {
    Bodies& bodies;
    const Colliders& colliders;
    const Ties& ties;
    const BroadPhase& broad_phase;
    collision::Prober& prober;
    float dt;
  };

  /// After the bodies have moved, while the colliders are still where the step began.
  void undo(const Scene& scene);

 private:
  class Path;
  struct Part {
    uint32_t collider;
    Bounds reach;
  };

  /// How much of their paths two bodies can go, from 0 to 1. `reach` holds all of a's.
  float safe_share(const Path& a, const Path& b, const Bounds& reach, const Scene& scene);
  void cut_short(const Path& path, float share, const Scene& scene);

  std::vector<uint32_t> suspects_, near_bodies_, near_colliders_;
  std::vector<Part> parts_;
  std::vector<uint8_t> cuts_;  // For each awake body, how often its path has been cut.
};

}  // namespace rubble::dynamics
