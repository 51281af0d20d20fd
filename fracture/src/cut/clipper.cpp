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

std::span<const Clipper::Side> Clipper::clip(const std::array<GridPoint, 3>& triangle,
                                             uint32_t cell) {
  static constexpr Side kWhole[] = {
      {{{0, 0, 1}}, 0, {1, 0, 0}}, {{{1, 0, 0}}, 1, {0, 1, 0}}, {{{0, 1, 0}}, 2, {0, 0, 1}}};
  const auto powers = [&](uint32_t index) {
    const GridPoint site = voronoi_.sites[index];
    return GridPoint{power(site, triangle[0]), power(site, triangle[1]), power(site, triangle[2])};
  };
  ring_.assign(std::begin(kWhole), std::end(kWhole));
  const GridPoint own = powers(cell);
  for (const uint32_t neighbour : voronoi_.neighbours[cell]) {
    const GridPoint values = powers(neighbour) - own;
    if (std::min({values.x, values.y, values.z}) <= 0) cut_off({values, neighbour}, cell);
  }
  return ring_;
}

void Clipper::cut_off(const Line& border, uint32_t cell) {
  const Vec3d values(border.values), sizes = abs(values);
  const size_t count = ring_.size();
  inside_.resize(count);
  bool untouched = true;
  for (size_t i = 0, before = count - 1; i < count; before = i++) {
    const double value = dot(ring_[i].start, values);
    const bool inside = std::abs(value) > dot(ring_[i].error, sizes)
                            ? value > 0
                            : is_inside(ring_[before].line, ring_[i].line, border, cell);
    inside_[i] = inside;
    untouched &= inside;
  }
  if (untouched) return;

  spare_.clear();
  for (size_t i = 0; i < count; ++i) {
    const Side& side = ring_[i];
    const bool ends_inside = inside_[i + 1 < count ? i + 1 : 0];
    if (inside_[i]) {
      spare_.push_back(side);
      if (!ends_inside) spare_.push_back(side_after(side.line, border, kNone));
    } else if (ends_inside) {
      spare_.push_back(side_after(border, side.line, side.edge));
    }
  }
  ring_.swap(spare_);
  assert(ring_.size() >= 3);
}

}  // namespace rubble::cutting
