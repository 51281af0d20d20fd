// Solves a small grid outright.
#pragma once

#include "standing/grid.hpp"

namespace rubble::standing {

class Cholesky {
 public:
  Cholesky() = default;
  explicit Cholesky(const Grid& grid);

  /// A motion that nothing resists is left at zero.
  void solve(std::span<const Screw> loads, std::span<Screw> motions);

  void transfer(auto& archive) { archive(factor_, values_); }

 private:
  double* row(size_t index) { return &factor_[index * (index + 1) / 2]; }

  std::vector<double> factor_;  // The lower triangle by rows, with its diagonal inverted.
  std::vector<double> values_;
};

}  // namespace rubble::standing
