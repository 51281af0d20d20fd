// Damage that a program asks for.
#pragma once

#include "clusters/destructibles.hpp"

namespace rubble::direction {

class Damages {
 public:
  Damages(dynamics::Dynamics&, clusters::Destructibles&) {}

  Result<void> add(const Damage&) { return {}; }
  void shift_origin(Vec3) {}
  /// At the start of a step.
  void apply() {}
};

}  // namespace rubble::direction
