// Standing loads: weight, resting contacts and fields.
#pragma once

#include "clusters/destructibles.hpp"
#include "piece_loads.hpp"

namespace rubble::standing {

class Standing {
 public:
  Standing(dynamics::Dynamics&, clusters::Destructibles&, const PieceLoads&, Vec3 /*gravity*/) {}

  /// Notes the loads of the step that has just been solved, before bodies fall asleep. `changed`
  /// is from Destructibles::take_changed().
  void observe(std::span<const uint32_t> /*changed*/) {}
  /// At the start of a step: spends its budget on the stresses, and breaks what is overloaded.
  void run() {}
  /// Fills in a bond's stresses and load.
  void describe(DestructibleId, uint32_t /*bond*/, BondState&) const {}
};

}  // namespace rubble::standing
