#include "patterns/frames.hpp"

#include "collection/mass.hpp"
#include "cut/grid.hpp"

namespace rubble::cutting {
namespace {

constexpr double kBetterFit = 0.75;  // Of the volume of the bounds.

MassProperties mass_of(const Solid& solid) {
  std::vector<Triangle> triangles(solid.triangle_count());
  for (size_t corner = 0; corner < solid.vertex.size(); ++corner)
    triangles[corner / 3][corner % 3] = solid.vertex[corner];
  return mass_properties(solid.positions, triangles);
}

/// The least turn about an axis that leaves a symmetric matrix no term between the other two.
Mat3d jacobi_turn(const Mat3d& matrix, int axis) {
  const int p = (axis + 1) % 3, q = (axis + 2) % 3;
  const std::array<Vec3d, 3> m{matrix.x, matrix.y, matrix.z};
  if (m[p][q] == 0) return Mat3d::identity();
  const double half = (m[q][q] - m[p][p]) / 2;
  const double tangent = m[p][q] / (half + std::copysign(length(Vec3d{half, m[p][q], 0}), half));
  const double cosine = 1 / std::sqrt(1 + tangent * tangent);
  std::array<Vec3d, 3> turn{};
  turn[axis][axis] = 1;
  turn[p][p] = turn[q][q] = cosine;
  turn[p][q] = tangent * cosine;
  turn[q][p] = -tangent * cosine;
  return {turn[0], turn[1], turn[2]};
}

Mat3d if_better(const Mat3d& frame, const Solid& solid) {
  const auto volume = [](Vec3d size) { return size.x * size.y * size.z; };
  const bool better =
      volume(mapped_extent(solid, frame).size()) < kBetterFit * volume(solid.extent.size());
  return better ? frame : Mat3d::identity();
}

Vec3d direction_of(const Mat3d& frame, int axis) {
  return {frame.x[axis], frame.y[axis], frame.z[axis]};
}

}  // namespace

Mat3d frame_along(Vec3d axis) {
  const Vec3d x = normalized(axis);
  Vec3d aside;
  aside[largest_axis(-abs(x))] = 1;
  const Vec3d y = normalized(cross(x, aside));
  return transposed(Mat3d{x, y, cross(x, y)});
}

Mat3d fitted_frame(const Solid& solid) {
  const Mat3d gyration = mass_of(solid).gyration;
  Mat3d frame = Mat3d::identity();
  for (int turn = 0; turn < 18; ++turn)
    frame = jacobi_turn(frame * gyration * transposed(frame), turn % 3) * frame;
  return if_better(frame, solid);
}

Mat3d level_frame(const Solid& solid) {
  return if_better(jacobi_turn(mass_of(solid).gyration, 1), solid);
}

Vec3d longest_direction(const Solid& solid) {
  const Mat3d frame = fitted_frame(solid);
  return direction_of(frame, largest_axis(mapped_extent(solid, frame).size()));
}

Vec3d thinnest_direction(const Solid& solid) {
  const Mat3d frame = fitted_frame(solid);
  const Vec3d size = mapped_extent(solid, frame).size();
  // Of equals, the one that faces the front.
  return direction_of(frame, 2 - largest_axis(-Vec3d{size.z, size.y, size.x}));
}

Vec3d center_of_mass(const Solid& solid) { return mass_of(solid).center; }

}  // namespace rubble::cutting
