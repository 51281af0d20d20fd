// Continuous collision between bodies of several parts, which could be left linked like a chain.
#pragma once

#include <vector>

#include "collision/prober.hpp"
#include "dynamics/broad_phase.hpp"
#include "dynamics/ties.hpp"

namespace rubble::dynamics {

/// Two bodies that fly along together have no contact. If the first is stopped during a step, the
/// second runs into it. Contacts would part two convex bodies again, but not two rings, so the
/// second is put back to where they touched. It keeps its velocity for the next step's contacts.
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
  /// Returns whether the follower was put back.
  bool hold_back(uint32_t follower, uint32_t leader, const Scene& scene);

  std::vector<uint32_t> stopped_, near_bodies_, near_colliders_;
};

}  // namespace rubble::dynamics
