// Solves a sparse symmetric system directly, as L D Lᵀ.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace rubble::joints {

/// For each node of a graph, the others that it touches.
using Neighbours = std::vector<std::vector<uint32_t>>;

/// An order in which to eliminate the nodes that adds few edges: least degree first.
std::vector<uint32_t> elimination_order(const Neighbours& graph);

class SparseLdl {
 public:
  /// `below` lists, for each column, the later rows in which it may not be zero.
  void shape(Neighbours below);

  /// entry(row, column) is asked only for row >= column. An unknown whose diagonal is zero is left
  /// out, and solves to zero.
  template <class Entry>
  void factor(const Entry& entry) {
    for (uint32_t column = 0; column < pivots_.size(); ++column) {
      pivots_[column] = entry(column, column);
      for (Cell& cell : cells_of(column)) cell.value = entry(cell.row, column);
    }
    eliminate();
  }
  /// Replaces the right-hand side with the solution.
  void solve(std::span<double> values);

  void transfer(auto& archive) { archive(starts_, cells_, pivots_); }

 private:
  struct Cell {
    uint32_t row;
    double value;
  };
  std::span<Cell> cells_of(uint32_t column) {
    return std::span(cells_).subspan(starts_[column], starts_[column + 1] - starts_[column]);
  }
  void eliminate();

  std::vector<size_t> starts_;
  std::vector<Cell> cells_;
  std::vector<double> pivots_;  // Inverted, once factored.
};

}  // namespace rubble::joints
