// Events for dust and sound.
#pragma once

#include "clusters/destructibles.hpp"

namespace rubble::debris {

class Reporter {
 public:
  Reporter(dynamics::Dynamics&, clusters::Destructibles&, const WorldOptions&, Events&) {}

  void before_impacts() {}
  void after_settling() {}
};

}  // namespace rubble::debris
