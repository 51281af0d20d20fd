#include "cut/clipper.hpp"

namespace rubble::cutting {
namespace {

Clipper::Side side_after(const Line& before, const Line& line, uint32_t edge) {
  // A term of the determinant is rounded 8 times, each by at most 2^-53.
  constexpr double kRounding = 0x1p-49;
  const Vec3d a(before.values), b(line.values);
  const Vec3d plus{a.y * b.z, a.z * b.x, a.x * b.y}, minus{a.z * b.y, a.x * b.z, a.y * b.x};
  return {line, edge, plus - minus, (abs(plus) + abs(minus)) * kRounding};
}

}  // namespace

/// Lists the neighbours that may be as near to a corner as the cell is, and returns how many. It
/// works in floats and without branches, so that the compiler can take several at once.
size_t Clipper::find_reaching(const std::array<GridPoint, 3>& triangle, uint32_t cell) {
  constexpr float kRounding = 1e-5f;  // Of the squared lengths; many times what floats can lose.
  const std::span<const uint32_t> neighbours = voronoi_.neighbours[cell];
  if (reaching_.size() < neighbours.size()) reaching_.resize(neighbours.size());
  const GridPoint site = voronoi_.sites[cell];
  const Vec3 a(triangle[0] - site), b(triangle[1] - site), c(triangle[2] - site);
  const float slack = kRounding * (length_squared(a) + length_squared(b) + length_squared(c));
  const uint32_t first = voronoi_.neighbours.starts[cell];
  const float *x = voronoi_.offsets[0].data() + first, *y = voronoi_.offsets[1].data() + first,
              *z = voronoi_.offsets[2].data() + first;
  uint32_t* const reaching = reaching_.data();
  for (size_t i = 0; i < neighbours.size(); ++i) {
    const Vec3 offset{x[i], y[i], z[i]};
    const float furthest = std::max(dot(offset, a), std::max(dot(offset, b), dot(offset, c)));
    reaching[i] = furthest + slack >= (0.5f - kRounding) * length_squared(offset);
  }
  size_t count = 0;
  for (size_t i = 0; i < neighbours.size(); ++i) {
    const uint32_t reaches = reaching[i];
    reaching[count] = neighbours[i];
    count += reaches;
  }
  return count;
}

std::span<const Clipper::Side> Clipper::clip(const std::array<GridPoint, 3>& triangle,
                                             uint32_t cell) {
  static constexpr Side kWhole[] = {
      {{{0, 0, 1}}, 0, {1, 0, 0}}, {{{1, 0, 0}}, 1, {0, 1, 0}}, {{{0, 1, 0}}, 2, {0, 0, 1}}};
  const auto powers = [&](uint32_t index) {
    const GridPoint site = voronoi_.sites[index];
    return GridPoint{power(site, triangle[0]), power(site, triangle[1]), power(site, triangle[2])};
  };
  const GridPoint own = powers(cell);
  const size_t count = find_reaching(triangle, cell);
  // Each cut adds a side at most.
  for (std::vector<Side>& room : rings_) room.resize(std::max(room.size(), count + 3));
  std::span<const Side> ring = kWhole;
  for (size_t i = 0; i < count; ++i)
    ring = cut_off(ring, {powers(reaching_[i]) - own, reaching_[i]}, cell);
  return ring;
}

std::span<const Clipper::Side> Clipper::cut_off(std::span<const Side> ring, const Line& border,
                                                uint32_t cell) {
  const Vec3d values(border.values), sizes = abs(values);
  const size_t count = ring.size();
  if (inside_.size() < count) inside_.resize(count);
  bool untouched = true;
  for (size_t i = 0, before = count - 1; i < count; before = i++) {
    const double value = dot(ring[i].start, values);
    const bool inside = std::abs(value) > dot(ring[i].error, sizes)
                            ? value > 0
                            : is_inside(ring[before].line, ring[i].line, border, cell);
    inside_[i] = inside;
    untouched &= inside;
  }
  if (untouched) return ring;

  Side* const sides = rings_[ring.data() == rings_[0].data()].data();
  size_t made = 0;
  for (size_t i = 0; i < count; ++i) {
    const Side& side = ring[i];
    const bool ends_inside = inside_[i + 1 < count ? i + 1 : 0];
    if (inside_[i]) {
      sides[made++] = side;
      if (!ends_inside) sides[made++] = side_after(side.line, border, kNone);
    } else if (ends_inside) {
      sides[made++] = side_after(border, side.line, side.edge);
    }
  }
  assert(made >= 3);
  return {sides, made};
}

}  // namespace rubble::cutting
