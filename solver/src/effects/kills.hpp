// Removing what is in a field, or passes through it.
#pragma once

#include <vector>

#include "effects/reach.hpp"
#include "ordinary_bodies.hpp"

namespace rubble::effects {

class Kills {
 public:
  /// A kill field throughout a step.
  struct Trap {
    Moment first, last;
    float start, end;  ///< The shares of the step at which those are.
  };

  Kills(dynamics::Dynamics& dynamics, OrdinaryBodies& ordinary,
        clusters::Destructibles& destructibles, Reach& reach, Events& events)
      : dynamics_(dynamics),
        ordinary_(ordinary),
        destructibles_(destructibles),
        reach_(reach),
        events_(events) {}

  /// Kills what is in the field. Without `moving`, it spares awake bodies.
  void kill(const Moment& moment, bool moving);
  /// After a step has moved the bodies, kills what passed through a field on the way.
  void sweep(std::span<const Trap> traps);

 private:
  void kill_on_path(uint32_t body, std::span<const Trap> traps);
  /// Takes `doomed_` from a cluster, or the whole of an ordinary body.
  void remove(uint32_t body);

  dynamics::Dynamics& dynamics_;
  OrdinaryBodies& ordinary_;
  clusters::Destructibles& destructibles_;
  Reach& reach_;
  Events& events_;
  std::vector<uint32_t> movers_, doomed_;
};

}  // namespace rubble::effects
