// What the level does for an anchored cluster. Neither moves, so they have no contacts to tell.
#pragma once

#include "standing/loading.hpp"

namespace rubble::standing {

class GroundFinder {
 public:
  explicit GroundFinder(const dynamics::Dynamics& dynamics)
      : dynamics_(dynamics), prober_(*dynamics.context.hull_kernels) {}

  /// Appends a support wherever a piece that is not anchored lies on a static, ordinary body.
  /// Returns how many pairs of shapes it looked at.
  size_t list_supports(const clusters::Destructible& owner, uint32_t body, Vec3 gravity,
                       std::vector<Push>& pushes);

 private:
  const dynamics::Dynamics& dynamics_;
  collision::Prober prober_;
  std::vector<uint32_t> grounds_, near_;
};

}  // namespace rubble::standing
