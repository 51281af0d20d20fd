#include "cut/exact.hpp"

#include "solid/wide.hpp"

namespace rubble::cutting {
namespace {

Wide sum_of(WidePoint p) { return p.x + p.y + p.z; }
int sign_of(Wide value) { return int(value > 0) - int(value < 0); }

/// The products need up to 180 bits, so their high and low words are summed apart.
int sign_of_dot(WidePoint a, GridPoint b) {
  Wide high = 0, low = 0;
  for (int axis = 0; axis < 3; ++axis) {
    high += (a[axis] >> 64) * b[axis];
    low += Wide(uint64_t(a[axis])) * b[axis];
  }
  high += low >> 64;
  return high != 0 ? sign_of(high) : int(uint64_t(low) != 0);
}

}  // namespace

bool is_inside(const Line& a, const Line& b, const Line& border, uint32_t cell) {
  if (const int sign = sign_of_dot(wide_cross(a.values, b.values), border.values)) return sign > 0;

  // The determinant of the three lines is linear in the infinitesimals: a neighbour's adds to
  // every value of its line, and the cell's takes from those of all borders. The greatest site
  // with a coefficient decides, and that of `border` is never zero.
  const std::array<const Line*, 3> lines{&a, &b, &border};
  int64_t decider = -1;
  Wide decision = 0, of_cell = 0;
  const auto offer = [&](uint32_t site, Wide coefficient) {
    if (coefficient == 0 || site < decider) return;
    decider = site;
    decision = coefficient;
  };
  for (size_t i = 0; i < 3; ++i) {
    if (lines[i]->neighbour == kNone) continue;
    const Wide cofactor =
        sum_of(wide_cross(lines[(i + 1) % 3]->values, lines[(i + 2) % 3]->values));
    offer(lines[i]->neighbour, cofactor);
    of_cell -= cofactor;
  }
  offer(cell, of_cell);
  return decision > 0;
}

Vec3d meeting_point(const Line& a, const Line& b) {
  const Vec3d weights(wide_cross(a.values, b.values));
  return weights / (weights.x + weights.y + weights.z);
}

Vec3d circumcenter(const std::array<GridPoint, 4>& sites) {
  const GridPoint a = sites[1] - sites[0], b = sites[2] - sites[0], c = sites[3] - sites[0];
  const WidePoint bc(cross(b, c)), ca(cross(c, a)), ab(cross(a, b));
  const WidePoint scaled = bc * dot(a, a) + ca * dot(b, b) + ab * dot(c, c);
  return Vec3d(sites[0]) + Vec3d(scaled) / double(2 * dot(WidePoint(a), bc));
}

}  // namespace rubble::cutting
