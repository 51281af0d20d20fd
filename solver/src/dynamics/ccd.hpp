#pragma once

#include <vector>

#include "dynamics/broad_phase.hpp"

namespace rubble::dynamics {

/// Contacts look one step ahead, which stops any body whose speed was known. One that was struck
/// during the step goes where no contact expected it; this keeps it from passing into or through
/// whatever is static.
class Ccd {
 public:
  void run(Bodies& bodies, const Colliders& colliders, const Pairs& pairs,
           const BroadPhase& broad_phase, const StepContext& context);

 private:
  /// The fraction of its travel at which the core of a body's collider first meets something
  /// static.
  float first_hit(uint32_t collider, Vec3 travel, const Bodies& bodies, const Colliders& colliders,
                  const BroadPhase& broad_phase);

  std::vector<uint32_t> near_bodies_, near_colliders_;
};

}  // namespace rubble::dynamics
