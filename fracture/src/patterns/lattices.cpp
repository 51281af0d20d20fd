// The patterns whose sites lie on a lattice: bricks, blocks and slices.
#include <map>

#include "cut/grid.hpp"
#include "patterns/frames.hpp"
#include "patterns/plans.hpp"

namespace rubble::cutting {
namespace {

constexpr Vec3d kBrickShape{2.4, 1, 1.3};  // Length, height and depth.
constexpr double kMostBricks = 500'000;
constexpr double kGrazingSine = 0.003;

// In boxes.
constexpr double kHair = 1e-3;  // More than the cutter's tolerance.
constexpr double kMostShift = 0.02, kMargin = kMostShift + kHair;

/// Boxes that fill some bounds in a frame's space, from their low corner.
struct Lattice {
  Mat3d frame;
  Extent bounds;
  Vec3d step;

  Vec3d in_boxes(Vec3d offset) const {
    return {offset.x / step.x, offset.y / step.y, offset.z / step.z};
  }
  double count_along(int axis) const {
    return std::max(1.0, std::ceil(in_boxes(bounds.size())[axis] - kHair));
  }
  std::array<Vec3d, 3> corners_of(const Solid& solid, uint32_t triangle) const {
    std::array<Vec3d, 3> corners = solid.corners_of(triangle);
    for (Vec3d& corner : corners) corner = in_boxes(frame * corner - bounds.low);
    return corners;
  }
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
  if (largest(lattice.in_boxes(lattice.bounds.size())) > most) return std::nullopt;
  const auto span_of = [&](const Extent& part, int axis) {
    const double last = lattice.count_along(axis) - 1;
    return Span{int64_t(std::clamp(part.low[axis] - kMargin, 0.0, last)),
                int64_t(std::clamp(part.high[axis] + kMargin, 0.0, last))};
  };
  Rows rows;
  double boxes = 0;
  for (uint32_t t = 0; t < solid.triangle_count(); ++t) {
    const std::array<Vec3d, 3> corners = lattice.corners_of(solid, t);
    Extent whole;
    for (const Vec3d corner : corners) whole.add(corner);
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

/// The faces that lie almost in one of a lattice's planes, as those of a modelled wall often do.
struct Grazes {
  double low = 0, high = 0;  ///< From the plane, in boxes.
  double facing = 0;         ///< The area that faces along the axis, less that which faces back.
};

std::vector<Grazes> grazes_along(int axis, const Solid& solid, const Lattice& lattice) {
  std::vector<Grazes> planes(size_t(lattice.count_along(axis)));
  for (uint32_t t = 0; t < solid.triangle_count(); ++t) {
    const Vec3d area = lattice.frame * solid.area_vector(t);
    if (area[axis] * area[axis] <= (1 - kGrazingSine * kGrazingSine) * length_squared(area))
      continue;
    const auto [a, b, c] = lattice.corners_of(solid, t);
    const double plane = std::round(a[axis]), low = std::min({a[axis], b[axis], c[axis]}) - plane,
                 high = std::max({a[axis], b[axis], c[axis]}) - plane;
    if (plane < 1 || plane >= double(planes.size()) || std::max(-low, high) > kMostShift - kHair)
      continue;
    Grazes& grazes = planes[size_t(plane)];
    grazes = {std::min(grazes.low, low), std::max(grazes.high, high), grazes.facing + area[axis]};
  }
  return planes;
}

/// Where the sites are along an axis, in boxes. A plane that grazes faces would peel a foil off
/// them, so it moves just clear on their open side. The cutter copes with a face that is in it.
std::vector<double> sites_along(int axis, const Solid& solid, const Lattice& lattice) {
  const std::vector<Grazes> planes = grazes_along(axis, solid, lattice);
  const double rounding =
      0x1p-23 * largest(max(abs(solid.extent.low), abs(solid.extent.high))) / lattice.step[axis];
  std::vector<double> sites{0.5};
  for (size_t i = 1; i < planes.size(); ++i) {
    const auto [low, high, facing] = planes[i];
    const double shift = std::max(-low, high) <= rounding ? 0
                         : facing > 0                     ? high + kHair
                                                          : low - kHair;
    // Each site mirrors the last, and must stay well inside its box.
    const double mirrored = 2 * double(i) - sites.back();
    const bool fits = std::abs(mirrored + 2 * shift - double(i) - 0.5) < 0.4;
    sites.push_back(fits ? mirrored + 2 * shift : mirrored);
  }
  return sites;
}

/// With `bonded`, boxes pair up along x, and each course is shifted by one.
Result<Cells> cells_of(const Solid& solid, const Lattice& lattice, bool bonded) {
  const std::optional<Rows> rows =
      rows_through(solid, lattice, bonded ? 2 * kMostBricks : kMostCells);
  if (!rows)
    return Error{bonded ? "the mesh would take over 500000 bricks: make them larger"
                        : "the pattern has too many cells: ask for fewer pieces"};
  const std::array along{sites_along(0, solid, lattice), sites_along(1, solid, lattice),
                         sites_along(2, solid, lattice)};
  Cells cells{{}, lattice.frame};
  for (const auto& [row, span] : *rows) {
    const auto [y, z] = row;
    for (int64_t x = span.first; x <= span.last; ++x) {
      const bool second_half = x > span.first && (x + y) % 2 == 1;
      if (bonded) cells.labels.push_back(uint32_t(cells.sites.size()) - second_half);
      const Vec3d middle{along[0][x], along[1][y], along[2][z]};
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
    if (along_z)
      lattice.bounds.low.z = lattice.bounds.high.z - lattice.count_along(2) * lattice.step.z;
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
