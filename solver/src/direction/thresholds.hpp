// Classic cluster breaking: a hit over a level's threshold frees the struck chunk.
#pragma once

#include "clusters/destructibles.hpp"

namespace rubble::direction {

class Thresholds {
 public:
  Thresholds(dynamics::Dynamics&, clusters::Destructibles&) {}

  /// Goes between finding contacts and solving them, and leaves the contacts up to date.
  void run() {}
};

}  // namespace rubble::direction
