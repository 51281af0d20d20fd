#include "noise.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/random.hpp"

namespace rubble {
namespace {

/// Where a coordinate falls in the lattice.
struct Cell {
  uint64_t index;
  float blend;  // The weight of the next corner.
};

Cell cell_of(double coordinate) {
  coordinate = std::clamp(coordinate, -1e18, 1e18);
  const double low = std::floor(coordinate), x = coordinate - low;
  return {uint64_t(int64_t(low)), float(x * x * (3 - 2 * x))};
}

Vec3 vector_of(uint64_t hash) {
  const auto component = [&](int shift) { return float(hash >> shift & 0x1fffff) * 0x1p-20f - 1; };
  return {component(0), component(21), component(42)};
}

Vec3 blend(const std::array<Cell, 4>& cells, size_t axis, uint64_t hash) {
  if (axis == cells.size()) return vector_of(hash);
  const Cell cell = cells[axis];
  const Vec3 low = blend(cells, axis + 1, Random(hash ^ cell.index).bits());
  if (cell.blend == 0) return low;
  return low + (blend(cells, axis + 1, Random(hash ^ (cell.index + 1)).bits()) - low) * cell.blend;
}

}  // namespace

Vec3 noise_at(const values::Noise& noise, Vec3 point, double time) {
  const Vec3d scaled = Vec3d(point) / noise.size;
  return blend(
      {cell_of(time * noise.rate), cell_of(scaled.x), cell_of(scaled.y), cell_of(scaled.z)}, 0,
      Random(noise.seed).bits());
}

}  // namespace rubble
