// A height field's triangles are found by their cells, and made when they are asked for.
#include <algorithm>

#include "collision/surface.hpp"

namespace rubble::collision {
namespace {

/// The solid reaches as far under the lowest height as the field is wide, and at least this; m.
constexpr float kLeastDepth = 100;

/// The lines of the grid along x or z.
class Axis {
 public:
  Axis(uint32_t lines, float size) : density_((lines - 1) / double(size)), half_(size / 2.0) {
    for (uint32_t i = 0; i < lines; ++i) lines_.push_back(float(i / density_ - half_));
  }

  uint32_t cell_count() const { return uint32_t(lines_.size() - 1); }
  float operator[](uint32_t line) const { return lines_[line]; }
  /// The nearest, for a place beyond the ends.
  uint32_t cell_at(double place) const {
    const double cell = (place + half_) * density_;
    return cell > 0 ? uint32_t(std::min(cell, cell_count() - 1.0)) : 0;
  }
  /// More than the rounding of any line.
  double slack() const { return 1e-6 * half_; }

 private:
  double density_, half_;
  std::vector<float> lines_;
};

class HeightSurface final : public Surface {
 public:
  explicit HeightSurface(const HeightField& field)
      : heights_(field.heights),
        x_(field.columns, field.size.x),
        z_(uint32_t(field.heights.size() / field.columns), field.size.y) {
    const auto [lowest, highest] = std::ranges::minmax(heights_);
    const float depth = std::max({field.size.x, field.size.y, kLeastDepth});
    bounds_ = {{x_[0], lowest - depth, z_[0]}, {x_[x_.cell_count()], highest, z_[z_.cell_count()]}};
  }

  Bounds bounds() const override { return bounds_; }
  bool is_solid() const override { return true; }

  void query(const Bounds& box, std::vector<uint32_t>& found) const override {
    query(SweptBox{box, {}}, found);
  }

  void query(const SweptBox& box, std::vector<uint32_t>& found) const override {
    const Bounds all = box.bounds();
    if (!all.overlaps(bounds_)) return;
    const Vec3d low(box.start.low), high(box.start.high), travel(box.travel);
    const uint32_t last_row = z_.cell_at(all.high.z + z_.slack());
    for (uint32_t row = z_.cell_at(all.low.z - z_.slack()); row <= last_row; ++row) {
      // The part of its travel for which the box is over this row.
      double enter = 0, leave = 1;
      if (travel.z != 0) {
        enter = std::clamp((z_[row] - z_.slack() - high.z) / travel.z, 0.0, 1.0);
        leave = std::clamp((z_[row + 1] + z_.slack() - low.z) / travel.z, 0.0, 1.0);
      }
      const Vec3d least = low + min(travel * enter, travel * leave),
                  most = high + max(travel * enter, travel * leave);
      const uint32_t last = x_.cell_at(most.x + x_.slack());
      for (uint32_t column = x_.cell_at(least.x - x_.slack()); column <= last; ++column) {
        const float near = height(column, row), far = height(column + 1, row + 1);
        for (uint32_t half = 0; half < 2; ++half) {
          const float third = height(column + half, row + 1 - half);
          if (std::max({near, far, third}) >= float(least.y) &&
              std::min({near, far, third}) <= float(most.y))
            found.push_back(triangle_in(column, row, half));
        }
      }
    }
  }

  Corners corners(uint32_t triangle) const override {
    const uint32_t row = triangle / 2 / x_.cell_count(), column = triangle / 2 % x_.cell_count();
    const Vec3 near = vertex(column, row), far = vertex(column + 1, row + 1);
    if (triangle % 2 == 0) return {near, vertex(column, row + 1), far};
    return {near, far, vertex(column + 1, row)};
  }

  std::optional<uint32_t> triangle_over(Vec3 point) const override {
    if (!bounds_.contains({{point.x, bounds_.high.y, point.z}, point})) return std::nullopt;
    const uint32_t column = x_.cell_at(point.x), row = z_.cell_at(point.z);
    const float u = (point.x - x_[column]) / (x_[column + 1] - x_[column]),
                v = (point.z - z_[row]) / (z_[row + 1] - z_[row]);
    const uint32_t half = u > v;
    const float near = height(column, row), third = height(column + half, row + 1 - half);
    const float ground = near + (third - near) * std::max(u, v) +
                         (height(column + 1, row + 1) - third) * std::min(u, v);
    return point.y < ground ? std::optional(triangle_in(column, row, half)) : std::nullopt;
  }

 private:
  float height(uint32_t column, uint32_t row) const {
    return heights_[size_t(row) * (x_.cell_count() + 1) + column];
  }
  Vec3 vertex(uint32_t column, uint32_t row) const {
    return {x_[column], height(column, row), z_[row]};
  }
  /// Half 0 is on the side of the diagonal with the greater z.
  uint32_t triangle_in(uint32_t column, uint32_t row, uint32_t half) const {
    return 2 * (row * x_.cell_count() + column) + half;
  }

  std::vector<float> heights_;
  Axis x_, z_;
  Bounds bounds_;
};

}  // namespace

std::shared_ptr<const Surface> Surface::of(const HeightField& field, Simd) {
  return std::make_shared<HeightSurface>(field);
}

}  // namespace rubble::collision
