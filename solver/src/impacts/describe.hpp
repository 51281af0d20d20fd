// Tells a wave what it needs to know of a body in the world.
#pragma once

#include "breaking/body.hpp"
#include "clusters/destructibles.hpp"

namespace rubble::impacts {

/// Whether the body is a cluster that a wave can run through.
inline bool can_break(uint32_t body, const clusters::Destructibles& destructibles) {
  const clusters::Cluster* cluster = destructibles.cluster_of(body);
  return cluster && cluster->pieces.size() > 1 &&
         destructibles.all()[cluster->destructible].network->can_break();
}

/// As the body will be after coasting for `time`. Valid until its destructible next changes.
breaking::Body describe(uint32_t body, const dynamics::Dynamics& dynamics,
                        const clusters::Destructibles& destructibles, float time = 0);

}  // namespace rubble::impacts
