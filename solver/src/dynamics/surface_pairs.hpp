// Keeps the rows of each pair of a surface and a convex collider up to date.
#pragma once

#include <vector>

#include "dynamics/pairs.hpp"
#include "dynamics/step_context.hpp"

namespace rubble::dynamics {

/// collide_pair() for such a row: the manifold that is most like it.
collision::Manifold collide_surface_row(const Pair& row, const Colliders& colliders,
                                        const StepContext& context);

class SurfacePairs {
 public:
  /// May add and remove extra rows, which moves other pairs.
  void update(const Colliders& colliders, Pairs& pairs, const StepContext& context);

 private:
  /// An extra row, in the list of those that have the same collider b.
  struct Link {
    uint32_t row, a, b, next;
  };

  void list_rows(const Colliders& colliders, const Pairs& pairs);

  std::vector<uint32_t> firsts_;
  std::vector<Link> links_;
  std::vector<uint32_t> heads_;                 // For each collider; kNone between updates.
  std::vector<std::vector<ParkedPair>> added_;  // For each run.
};

}  // namespace rubble::dynamics
