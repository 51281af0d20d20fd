#include "repair/tidy.hpp"

#include "collection/weld.hpp"
#include "repair/copies.hpp"
#include "solid/components.hpp"

namespace rubble::cutting {
namespace {

constexpr int kMostRounds = 24;
/// A triangle that lies back to back with a neighbour is a needle up to this many tolerances.
constexpr double kFoldedNeedle = 16;
constexpr double kLargestCrumb = 1e-3;    // Of the whole area.
constexpr double kFoldCosine = -0.99999;  // A quarter of a degree.

bool are_folded(Vec3d area, Vec3d other) {
  return dot(area, other) < 0 && dot(area, other) < kFoldCosine * length(area) * length(other);
}

void round_and_weld(Workpiece& work) {
  std::vector<Vec3> rounded(work.positions.size());
  for (size_t v = 0; v < rounded.size(); ++v) rounded[v] = Vec3(work.positions[v]);
  const std::vector<uint32_t> first = first_equal(rounded);
  DisjointSets sets(rounded.size());
  for (uint32_t v = 0; v < rounded.size(); ++v) {
    work.positions[v] = Vec3d(rounded[v]);
    sets.join(v, first[v]);
  }
  work.merge_vertices(sets);
}

/// The older end stays, so the source's vertices outlast new ones.
void collapse_short_edges(Workpiece& work, double tolerance) {
  DisjointSets sets(work.positions.size());
  for (uint32_t corner = 0; corner < work.vertex.size(); ++corner) {
    const uint32_t a = sets.root(work.vertex[corner]),
                   b = sets.root(work.vertex[next_corner(corner)]);
    if (length_squared(work.positions[a] - work.positions[b]) < tolerance * tolerance)
      sets.join(a, b);
  }
  work.merge_vertices(sets);
}

struct Shape {
  Vec3d area;     ///< Twice the area vector.
  double height;  ///< Over the longest side.

  Shape(Vec3d a, Vec3d b, Vec3d c) : area(cross(b - a, c - a)) {
    height =
        std::sqrt(length_squared(area) /
                  std::max({length_squared(b - a), length_squared(c - b), length_squared(a - c)}));
  }
};

/// Whether the other diagonal of the two triangles at an edge would remove a needle or a fold.
bool should_flip(const Surface& surface, uint32_t corner, double tolerance) {
  const uint32_t twin = surface.twin[corner];
  const Vec3d a = surface.position_at(corner), b = surface.position_at(twin),
              x = surface.position_at(previous_corner(corner)),
              y = surface.position_at(previous_corner(twin));
  const Shape own(a, b, x), other(b, a, y);
  const bool folded = are_folded(own.area, other.area);
  const auto folds_at = [&](uint32_t edge) {
    return are_folded(own.area, surface.area_vector(surface.twin[edge] / 3));
  };
  const bool needle = own.height < kFoldedNeedle * tolerance && dot(a - x, b - x) < 0 &&
                      (own.height < tolerance || folds_at(next_corner(corner)) ||
                       folds_at(previous_corner(corner)));
  if ((!folded && !needle) || x == y) return false;

  const Shape left(a, y, x), right(b, x, y);
  if (folded &&
      length(left.area) + length(right.area) < 0.999 * (length(own.area) + length(other.area)))
    return true;
  if (!needle) return false;
  if (own.height >= tolerance) return other.height > own.height;
  if (other.height < tolerance && dot(a - y, b - y) < 0) return true;  // The edge gets shorter.
  const double facing = dot(own.area, other.area) < 0 ? -1 : 1;
  const auto height = [&](const Shape& shape) {
    return dot(shape.area, other.area) < 0 ? -shape.height : shape.height;
  };
  return std::min(height(left), height(right)) > std::min(facing * own.height, other.height);
}

/// Flips at most one edge of each triangle. Returns whether it flipped any.
bool flip_edges(Workpiece& work, double tolerance) {
  std::vector<uint8_t> flipped(work.triangle_count());
  bool any = false;
  for (uint32_t corner = 0; corner < work.twin.size(); ++corner) {
    const uint32_t twin = work.twin[corner], own = corner / 3, other = twin / 3;
    if (flipped[own] || flipped[other] || !should_flip(work, corner, tolerance)) continue;
    const uint32_t a = work.vertex[corner], b = work.vertex[twin],
                   x = work.vertex[previous_corner(corner)], y = work.vertex[previous_corner(twin)];
    const auto face = [&](Triangle v) {
      const Vec3d area = cross(work.positions[v[1]] - work.positions[v[0]],
                               work.positions[v[2]] - work.positions[v[0]]);
      const bool like_own = dot(area, work.area_vector(own)) > dot(area, work.area_vector(other));
      return work.face_within(like_own ? own : other, v);
    };
    const Workpiece::Face left = face({a, y, x}), right = face({b, x, y});
    work.set(own, left);
    work.set(other, right);
    flipped[own] = flipped[other] = any = true;
  }
  return any;
}

/// A crumb is too thin, or it is small and the union made it: a pocket, or a lobe that hangs on by
/// an edge or a vertex.
void remove_crumbs(Workpiece& work, double tolerance, uint32_t first_new_vertex) {
  const Components components(work);
  double area = 0;
  for (const Component& component : components.all) area += component.area;
  std::vector<double> largest_at(work.positions.size());
  for (uint32_t corner = 0; corner < work.vertex.size(); ++corner) {
    double& largest = largest_at[work.vertex[corner]];
    largest = std::max(largest, components.all[components.of_triangle[corner / 3]].area);
  }
  std::vector<uint8_t> unwanted(work.triangle_count());
  for (uint32_t i = 0; i < components.all.size(); ++i) {
    const Component& component = components.all[i];
    bool made = false;
    for (const uint32_t t : components.triangles[i])
      for (const uint32_t v : work.face(t).vertices)
        made |= v >= first_new_vertex && (component.volume < 0 || largest_at[v] > component.area);
    if (std::abs(component.volume) <= 0.5 * tolerance * component.area ||
        (made && component.area < kLargestCrumb * area))
      for (const uint32_t t : components.triangles[i]) unwanted[t] = 1;
  }
  if (work.remove(unwanted) > 0) link_edges(work);
}

}  // namespace

void tidy(Workpiece& work, double tolerance, uint32_t first_new_vertex) {
  round_and_weld(work);
  for (int round = 0;; ++round) {
    collapse_short_edges(work, tolerance);
    cancel_opposites(work);
    link_edges(work);
    if (round == kMostRounds || !flip_edges(work, tolerance)) break;
  }
  remove_crumbs(work, tolerance, first_new_vertex);
}

double folded_share(const Surface& surface) {
  std::vector<Vec3d> normals(surface.triangle_count());
  std::vector<double> areas(normals.size());
  double area = 0, folded = 0;
  for (uint32_t t = 0; t < normals.size(); ++t) {
    normals[t] = surface.area_vector(t);
    area += areas[t] = length(normals[t]);
  }
  for (uint32_t corner = 0; corner < surface.twin.size(); ++corner) {
    const uint32_t own = corner / 3, other = surface.twin[corner] / 3;
    if (are_folded(normals[own], normals[other])) folded += std::min(areas[own], areas[other]) / 2;
  }
  return area > 0 ? folded / area : 0;
}

}  // namespace rubble::cutting
