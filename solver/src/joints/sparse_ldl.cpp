#include "joints/sparse_ldl.hpp"

#include <algorithm>
#include <set>

namespace rubble::joints {

std::vector<uint32_t> elimination_order(const Neighbours& graph) {
  std::vector<std::set<uint32_t>> left;
  std::set<std::pair<size_t, uint32_t>> by_degree;
  for (uint32_t node = 0; node < graph.size(); ++node) {
    left.emplace_back(graph[node].begin(), graph[node].end());
    by_degree.emplace(left.back().size(), node);
  }
  std::vector<uint32_t> order;
  while (!by_degree.empty()) {
    const uint32_t node = by_degree.begin()->second;
    by_degree.erase(by_degree.begin());
    order.push_back(node);
    for (const uint32_t other : left[node]) {
      by_degree.erase({left[other].size(), other});
      left[other].insert(left[node].begin(), left[node].end());
      left[other].erase(other);
      left[other].erase(node);
      by_degree.emplace(left[other].size(), other);
    }
  }
  return order;
}

void SparseLdl::shape(Neighbours below) {
  starts_.assign(1, 0);
  cells_.clear();
  pivots_.resize(below.size());
  for (std::vector<uint32_t>& rows : below) {
    std::sort(rows.begin(), rows.end());
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    for (const uint32_t row : rows) cells_.push_back({row, 0});
    starts_.push_back(cells_.size());
    // Eliminating a column fills in the first that it touches.
    if (!rows.empty()) below[rows[0]].insert(below[rows[0]].end(), rows.begin() + 1, rows.end());
  }
}

void SparseLdl::eliminate() {
  for (uint32_t column = 0; column < pivots_.size(); ++column) {
    const double inverse = pivots_[column] = pivots_[column] > 0 ? 1 / pivots_[column] : 0;
    const std::span<Cell> cells = cells_of(column);
    for (size_t i = 0; i < cells.size(); ++i) {
      const double ratio = cells[i].value * inverse;
      if (ratio != 0) {
        pivots_[cells[i].row] -= ratio * cells[i].value;
        Cell* target = cells_of(cells[i].row).data();
        for (const Cell& cell : cells.subspan(i + 1)) {
          while (target->row != cell.row) ++target;
          target->value -= ratio * cell.value;
        }
      }
      cells[i].value = ratio;
    }
  }
}

void SparseLdl::solve(std::span<double> values) {
  for (uint32_t column = 0; column < pivots_.size(); ++column)
    for (const Cell& cell : cells_of(column)) values[cell.row] -= cell.value * values[column];
  for (auto column = uint32_t(pivots_.size()); column-- > 0;) {
    double value = values[column] * pivots_[column];
    for (const Cell& cell : cells_of(column)) value -= cell.value * values[cell.row];
    values[column] = value;
  }
}

}  // namespace rubble::joints
