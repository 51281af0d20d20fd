#include "standing/cholesky.hpp"

namespace rubble::standing {
namespace {

/// A pivot under this share of its diagonal entry is only rounding.
constexpr double kLeastPivot = 1e-14;

double inner_product(const double* a, const double* b, size_t count) {
  double even = 0, odd = 0;
  for (size_t i = 0; i + 1 < count; i += 2) {
    even += a[i] * b[i];
    odd += a[i + 1] * b[i + 1];
  }
  return even + odd + (count % 2 == 1 ? a[count - 1] * b[count - 1] : 0);
}

}  // namespace

Cholesky::Cholesky(const Grid& grid) : values_(6 * size_t(grid.size())) {
  const size_t size = values_.size();
  factor_.resize(size * (size + 1) / 2);
  const auto add = [&](size_t node, size_t lower, const Block& block) {
    for (int i = 0; i < 6; ++i) {
      Screw unit;
      unit[i] = 1;
      Screw entries = block * unit;
      for (int j = 0; j < (node == lower ? i + 1 : 6); ++j)
        row(6 * node + i)[6 * lower + j] += entries[j];
    }
  };
  const std::vector<Block> diagonal = grid.diagonal();
  for (uint32_t node = 0; node < grid.size(); ++node) {
    add(node, node, diagonal[node]);
    for (const Grid::Edge& edge : grid.edges_of(node))
      add(node, edge.lower, Block::of(edge.stiffness * -1.0));
  }

  for (size_t i = 0; i < size; ++i) {
    double* const own = row(i);
    for (size_t j = 0; j < i; ++j) own[j] = (own[j] - inner_product(own, row(j), j)) * row(j)[j];
    const double pivot = own[i] - inner_product(own, own, i);
    own[i] = pivot > kLeastPivot * own[i] ? 1 / std::sqrt(pivot) : 0;
  }
}

void Cholesky::solve(std::span<const Screw> loads, std::span<Screw> motions) {
  for (size_t i = 0; i < values_.size(); ++i) {
    Screw load = loads[i / 6];
    values_[i] = (load[int(i % 6)] - inner_product(row(i), values_.data(), i)) * row(i)[i];
  }
  for (size_t i = values_.size(); i-- > 0;) {
    const double* const own = row(i);
    const double value = motions[i / 6][int(i % 6)] = values_[i] * own[i];
    for (size_t j = 0; j < i; ++j) values_[j] -= own[j] * value;
  }
}

}  // namespace rubble::standing
