// Finds the motions at which a grid's springs balance its loads, a little at a time: conjugate
// gradients, preconditioned by multigrid over rigid groups of nodes.
#pragma once

#include "standing/cholesky.hpp"

namespace rubble::standing {

class Equilibrium {
 public:
  Equilibrium() = default;
  Equilibrium(Grid grid, std::vector<Screw> loads, std::vector<Screw> guess);

  /// Prepares one level, or else makes one iteration.
  Work advance();
  /// Whether the error's energy is under this share of the whole.
  bool is_within(double tolerance) const;
  const std::vector<Screw>& motions() const { return motions_; }

  void transfer(auto& archive) {
    archive(levels_, coarsest_, loads_, motions_, direction_, response_, prepared_, iterations_,
            error_, energy_, cycle_work_);
  }

 private:
  struct Level {
    Grid grid;
    std::vector<Block> yielding{};   // The inverse of the diagonal.
    std::vector<uint32_t> groups{};  // For each node, its node in the next level.
    std::vector<Screw> loads{}, motions{}, passed{};
  };

  Work prepare();
  Work start();
  Work iterate();
  /// Estimates a level's motions from its loads.
  void cycle(size_t depth);

  // The first level's loads are what is still out of balance.
  std::vector<Level> levels_;
  Cholesky coarsest_;
  std::vector<Screw> loads_, motions_, direction_, response_;
  bool prepared_ = false;
  int iterations_ = -1;
  double error_ = 0, energy_ = 0;
  Work cycle_work_ = 0;
};

}  // namespace rubble::standing
