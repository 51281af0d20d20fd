// Finds the colliders that may be in a place, as the world stands between steps.
#pragma once

#include <span>
#include <vector>

#include "clusters/destructibles.hpp"
#include "collision/prober.hpp"

namespace rubble::queries {

/// Reads the broad phase and never updates it, so that asking cannot change a simulation.
class Nearby {
 public:
  Nearby(const dynamics::Dynamics& dynamics, const clusters::Destructibles& destructibles)
      : dynamics_(dynamics), destructibles_(destructibles) {}

  /// Call when a body has been added or has moved.
  void forget() { unindexed_known_ = false; }

  // Each result is valid until the next call of the same function.
  /// In ascending order.
  std::span<const uint32_t> bodies(const collision::SweptBox& box);
  /// With those that are buried in a cluster.
  std::span<const uint32_t> colliders(uint32_t body, const collision::SweptBox& box);

  /// Where one of a body's colliders is now.
  collision::Placed place(uint32_t body, uint32_t collider) const {
    const dynamics::Collider& info = dynamics_.colliders.info[collider];
    return {*info.geometry, dynamics_.bodies.pose_of(body, info.offset)};
  }
  /// Endless for a plane.
  Bounds bounds_of(const collision::Placed& placed) const;

 private:
  const dynamics::Dynamics& dynamics_;
  const clusters::Destructibles& destructibles_;
  bool unindexed_known_ = false;
  std::vector<uint32_t> unindexed_, bodies_, colliders_;
};

}  // namespace rubble::queries
