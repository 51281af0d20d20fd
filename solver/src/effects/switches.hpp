// The effects that change how a whole body takes part: sleep, disabling and collision groups.
#pragma once

#include <vector>

#include "effects/reach.hpp"

namespace rubble::effects {

class Switches {
 public:
  Switches(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles, Reach& reach)
      : dynamics_(dynamics), destructibles_(destructibles), reach_(reach) {}

  void lull(const Moment& moment, const Sleep& sleep);
  void disable(const Moment& moment, const Disable& disable);
  void regroup(const Moment& moment, const CollisionGroup& group);

 private:
  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  Reach& reach_;
  std::vector<float> speeds_;  // For each item.
};

}  // namespace rubble::effects
