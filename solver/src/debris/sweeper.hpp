// Debris control.
#pragma once

#include "clusters/destructibles.hpp"

namespace rubble::debris {

class Sweeper {
 public:
  Sweeper(dynamics::Dynamics&, clusters::Destructibles&, uint32_t) {}

  void observe(std::span<const uint32_t>, double) {}
  void run(double) {}
};

}  // namespace rubble::debris
