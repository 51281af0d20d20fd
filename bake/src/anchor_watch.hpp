// An anchor that misses its object lets it fall, and nothing else would say why.
#pragma once

#include <vector>

#include "simulation.hpp"

namespace rubble::baking {

class AnchorWatch {
 public:
  explicit AnchorWatch(const SceneFile& scene);

  /// Call it after each step. Warns of each anchor that has begun and holds nothing.
  void check(const Simulation& simulation, const JobContext& context);

 private:
  std::vector<SceneFile::PlacedField> waiting_;
};

}  // namespace rubble::baking
