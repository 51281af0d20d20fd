// The patterns whose sites lie on a lattice: bricks, blocks and slices.
#include <map>

#include "cut/grid.hpp"
#include "patterns/frames.hpp"
#include "patterns/plans.hpp"

namespace rubble::cutting {
namespace {

constexpr Vec3d kBrickShape{2.4, 1, 1.3};  // Length, height and depth.
constexpr double kMostBricks = 500'000;
constexpr double kMargin = 1e-3;  // Of a box; more than the cutter's tolerance could add.

/// Boxes that fill some bounds in a frame's space, from their low corner.
struct Lattice {
  Mat3d frame;
  Extent bounds;
  Vec3d step;
};

/// By Newton's method, which unlike std::pow gives the same bits everywhere.
double root_of(double value, int degree) {
  int exponent = 0;
  std::frexp(value, &exponent);
  double root = std::ldexp(1.0, exponent / degree + 1);
  for (int round = 0; round < 12; ++round) {
    double quotient = value;
    for (int k = 1; k < degree; ++k) quotient /= root;
    root += (quotient - root) / degree;
  }
  return root;
}

/// The size near to `shape`'s proportions of which about `count` fit the bounds with none left
/// over. The axis with the most boxes is settled last, where one more or less matters least.
Vec3d fitted_size(const Extent& bounds, Vec3d shape, double count) {
  Vec3d size = bounds.size();
  const Vec3d room{size.x / shape.x, size.y / shape.y, size.z / shape.z};
  std::array<int, 3> axes{2, 1, 0};
  std::ranges::stable_sort(axes, {}, [&](int axis) { return room[axis]; });
  for (int k = 0; k < 3; ++k) {
    double ratio = count;
    for (int later = k + 1; later < 3; ++later) ratio *= room[axes[k]] / room[axes[later]];
    const double boxes = std::max(1.0, std::round(root_of(ratio, 3 - k)));
    size[axes[k]] /= boxes;
    count /= boxes;
  }
  return size;
}

/// The bounds of the part of a triangle between two heights.
Extent between_heights(const std::array<Vec3d, 3>& corners, double low, double high) {
  Extent part;
  for (int k = 0; k < 3; ++k) {
    const Vec3d a = corners[k], b = corners[(k + 1) % 3];
    if (low <= a.y && a.y <= high) part.add(a);
    for (const double height : {low, high})
      if ((a.y < height) != (b.y < height)) part.add(a + (b - a) * ((height - a.y) / (b.y - a.y)));
  }
  return part;
}

struct Span {
  int64_t first = INT64_MAX, last = INT64_MIN;
};
using Rows = std::map<std::pair<int64_t, int64_t>, Span>;  // Along x, by y and z.

/// The boxes from where the solid starts to where it ends in each row; nothing if there are over
/// `most`. No other box holds any of it, so their sites would change nothing.
std::optional<Rows> rows_through(const Solid& solid, const Lattice& lattice, double most) {
  const Vec3d step = lattice.step;
  const Mat3d to_boxes = Mat3d::diagonal({1 / step.x, 1 / step.y, 1 / step.z});
  const Vec3d size = to_boxes * lattice.bounds.size();
  if (largest(size) > most) return std::nullopt;
  const auto span_of = [&](const Extent& part, int axis) {
    const double last = std::max(0.0, std::ceil(size[axis] - kMargin) - 1);
    return Span{int64_t(std::clamp(part.low[axis] - kMargin, 0.0, last)),
                int64_t(std::clamp(part.high[axis] + kMargin, 0.0, last))};
  };
  Rows rows;
  double boxes = 0;
  for (uint32_t t = 0; t < solid.triangle_count(); ++t) {
    std::array<Vec3d, 3> corners = solid.corners_of(t);
    Extent whole;
    for (Vec3d& corner : corners)
      whole.add(corner = to_boxes * (lattice.frame * corner - lattice.bounds.low));
    const Span courses = span_of(whole, 1);
    for (int64_t y = courses.first; y <= courses.last; ++y) {
      const Extent part =
          between_heights(corners, double(y) - 2 * kMargin, double(y + 1) + 2 * kMargin);
      const Span along = span_of(part, 0), across = span_of(part, 2);
      for (int64_t z = across.first; z <= across.last; ++z) {
        const auto [entry, fresh] = rows.try_emplace({y, z});
        Span& row = entry->second;
        if (!fresh) boxes -= double(row.last - row.first + 1);
        row = {std::min(row.first, along.first), std::max(row.last, along.last)};
        boxes += double(row.last - row.first + 1);
        if (boxes > most) return std::nullopt;
      }
    }
  }
  return rows;
}

/// With `bonded`, boxes pair up along x, and each course is shifted by one.
Result<Cells> cells_of(const Solid& solid, const Lattice& lattice, bool bonded) {
  const std::optional<Rows> rows =
      rows_through(solid, lattice, bonded ? 2 * kMostBricks : kMostCells);
  if (!rows)
    return Error{bonded ? "the mesh would take over 500000 bricks: make them larger"
                        : "the pattern has too many cells: ask for fewer pieces"};
  Cells cells{{}, lattice.frame};
  for (const auto& [row, span] : *rows) {
    const auto [y, z] = row;
    for (int64_t x = span.first; x <= span.last; ++x) {
      const bool second_half = x > span.first && (x + y) % 2 == 1;
      if (bonded) cells.labels.push_back(uint32_t(cells.sites.size()) - second_half);
      const Vec3d middle{double(x) + 0.5, double(y) + 0.5, double(z) + 0.5};
      cells.sites.push_back(lattice.bounds.low + multiply(middle, lattice.step));
    }
  }
  return cells;
}

}  // namespace

Result<Cells> plan(const patterns::Brick& pattern, const Request& request) {
  Mat3d frame = pattern.size ? Mat3d::identity() : level_frame(request.solid);
  const Vec3d lie =
      pattern.size ? Vec3d(*pattern.size) : mapped_extent(request.solid, frame).size();
  const bool along_z = lie.z > lie.x;
  if (along_z) frame = Mat3d{{0, 0, -1}, {0, 1, 0}, {1, 0, 0}} * frame;
  Lattice lattice{frame, mapped_extent(request.solid, frame)};
  if (pattern.size) {
    lattice.step = along_z ? Vec3d{lie.z / 2, lie.y, lie.x} : Vec3d{lie.x / 2, lie.y, lie.z};
    lattice.step = min(lattice.step, lattice.bounds.size());
    // The quarter turn made x run backward. Bricks start from where it is least.
    const double rows = std::ceil(lattice.bounds.size().z / lattice.step.z - kMargin);
    if (along_z)
      lattice.bounds.low.z = lattice.bounds.high.z - std::max(1.0, rows) * lattice.step.z;
  } else {
    lattice.step = fitted_size(lattice.bounds, kBrickShape, request.count);
    // A row of n half bricks has (n + 1) / 2 pieces on average.
    const Vec3d size = lattice.bounds.size();
    const double rows = size.y / lattice.step.y * size.z / lattice.step.z;
    lattice.step.x = size.x / std::max(1.0, std::round(2 * request.count / rows - 1));
  }
  return cells_of(request.solid, lattice, true);
}

Result<Cells> plan(const patterns::Slice& pattern, const Request& request) {
  const Mat3d frame =
      pattern.axis ? frame_along(Vec3d(*pattern.axis)) : fitted_frame(request.solid);
  const Extent bounds = mapped_extent(request.solid, frame);
  const Vec3d step = pattern.axis ? multiply(bounds.size(), {1.0 / request.whole_count(), 1, 1})
                                  : fitted_size(bounds, {1, 1, 1}, request.count);
  return cells_of(request.solid, {frame, bounds, step}, false);
}

}  // namespace rubble::cutting
