#include "standing/equilibrium.hpp"

#include <algorithm>
#include <utility>

namespace rubble::standing {
namespace {

constexpr uint32_t kMostSolvedOutright = 16;
/// A change in one place has little of the whole's energy, but must still be given time to spread.
constexpr int kFewestIterations = 4;
/// Beyond this many, only rounding is left to fight.
constexpr int kMostIterations = 300;
constexpr double kExact = 1e-12;

double inner_product(std::span<const Screw> a, std::span<const Screw> b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += dot(a[i], b[i]);
  return sum;
}

Work pass_over(const Grid& grid) {
  return Work(grid.edges.size() + grid.footings.size()) + 2 * Work(grid.size());
}

}  // namespace

Equilibrium::Equilibrium(Grid grid, std::vector<Screw> loads, std::vector<Screw> guess)
    : loads_(std::move(loads)), motions_(std::move(guess)) {
  levels_.push_back({std::move(grid)});
}

Work Equilibrium::advance() {
  if (!prepared_) return prepare();
  return iterations_ < 0 ? start() : iterate();
}

bool Equilibrium::is_within(double tolerance) const {
  if (iterations_ < 0) return false;
  return iterations_ >= kMostIterations || !(error_ > kExact * energy_) ||
         (iterations_ >= kFewestIterations && error_ < tolerance * energy_);
}

Work Equilibrium::prepare() {
  Level& level = levels_.back();
  const Work size = level.grid.size(), pass = pass_over(level.grid);
  level.loads.resize(size);
  level.motions.resize(size);
  if (size <= kMostSolvedOutright) {
    coarsest_ = Cholesky(level.grid);
    prepared_ = true;
    cycle_work_ += 3 * size * size;
    return 10 * pass + 4 * size * size * size;
  }
  level.passed.resize(size);
  level.yielding = level.grid.diagonal();
  for (Block& block : level.yielding) block = inverse(block);
  cycle_work_ += 4 * pass;
  Grid coarse = level.grid.coarsened(level.groups);
  levels_.push_back({std::move(coarse)});
  return 10 * pass;
}

void Equilibrium::cycle(size_t depth) {
  Level& level = levels_[depth];
  if (depth + 1 == levels_.size()) return coarsest_.solve(level.loads, level.motions);
  const uint32_t size = level.grid.size();
  // One step of Gauss and Seidel. It also passes the node's pull on to the nodes before it.
  const auto relax = [&](uint32_t node) {
    const std::span<const Grid::Edge> edges = level.grid.edges_of(node);
    Screw load = level.loads[node] + level.passed[node];
    for (const Grid::Edge& edge : edges) load += edge.stiffness * level.motions[edge.lower];
    const Screw motion = level.motions[node] = level.yielding[node] * load;
    level.passed[node] = {};
    for (const Grid::Edge& edge : edges) level.passed[edge.lower] += edge.stiffness * motion;
  };

  // After a sweep from rest, what was passed back is just what is out of balance.
  for (uint32_t node = 0; node < size; ++node) relax(node);
  Level& coarse = levels_[depth + 1];
  std::ranges::fill(coarse.loads, Screw{});
  for (uint32_t node = 0; node < size; ++node)
    if (level.groups[node] != kNoNode)
      coarse.loads[level.groups[node]] += std::exchange(level.passed[node], {});
  cycle(depth + 1);
  for (uint32_t node = 0; node < size; ++node)
    if (level.groups[node] != kNoNode) level.motions[node] += coarse.motions[level.groups[node]];
  for (uint32_t node = size; node-- > 0;) relax(node);
}

Work Equilibrium::start() {
  Level& finest = levels_[0];
  response_.resize(motions_.size());
  finest.grid.apply(motions_, response_);
  // The best multiple of the guess is never worse than no guess.
  const double stored = inner_product(motions_, response_);
  const double scale = stored > 0 ? inner_product(motions_, loads_) / stored : 0;
  energy_ = scale * scale * stored;
  for (size_t node = 0; node < motions_.size(); ++node) {
    motions_[node] = motions_[node] * scale;
    finest.loads[node] = loads_[node] - response_[node] * scale;
  }
  loads_ = std::vector<Screw>();
  cycle(0);
  direction_ = finest.motions;
  error_ = inner_product(finest.loads, finest.motions);
  iterations_ = 0;
  return cycle_work_ + 2 * pass_over(finest.grid);
}

Work Equilibrium::iterate() {
  Level& finest = levels_[0];
  finest.grid.apply(direction_, response_);
  const double stored = inner_product(direction_, response_);
  const double step = stored > 0 ? error_ / stored : 0;
  iterations_ = stored > 0 ? iterations_ + 1 : kMostIterations;
  energy_ += step * error_;
  for (size_t node = 0; node < motions_.size(); ++node) {
    motions_[node] += direction_[node] * step;
    finest.loads[node] -= response_[node] * step;
  }
  cycle(0);
  const double before = std::exchange(error_, inner_product(finest.loads, finest.motions));
  for (size_t node = 0; node < motions_.size(); ++node)
    direction_[node] = finest.motions[node] + direction_[node] * (error_ / before);
  return cycle_work_ + 2 * pass_over(finest.grid);
}

}  // namespace rubble::standing
