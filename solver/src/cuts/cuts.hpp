// Cuts pieces further, around the hits that are about to break them.
#pragma once

#include "clusters/destructibles.hpp"

namespace rubble::cuts {

class Cuts {
 public:
  Cuts(dynamics::Dynamics&, clusters::Destructibles&) {}

  /// Goes between finding contacts and impacts, and leaves the contacts up to date.
  void run() {}
};

}  // namespace rubble::cuts
