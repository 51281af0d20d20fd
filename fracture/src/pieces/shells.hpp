// The closed, connected surfaces that a cut leaves in each cell.
#pragma once

#include "cut/cut.hpp"

namespace rubble::cutting {

/// Numbers everything that bounds a cell: the polygons, then both sides of each cap.
class Patches {
 public:
  explicit Patches(const Cut& cut) : cut_(cut), polygons_(uint32_t(cut.polygons.size())) {}

  uint32_t size() const { return polygons_ + 2 * uint32_t(cut_.caps.size()); }
  uint32_t of_cap(uint32_t cap, uint32_t side) const { return polygons_ + 2 * cap + side; }
  bool is_cap(uint32_t patch) const { return patch >= polygons_; }

  // Only for a side of a cap.
  uint32_t cap_index(uint32_t patch) const { return (patch - polygons_) / 2; }
  const Cut::Cap& cap(uint32_t patch) const { return cut_.caps[cap_index(patch)]; }
  uint32_t side(uint32_t patch) const { return (patch - polygons_) % 2; }
  uint32_t other_side(uint32_t patch) const { return polygons_ + ((patch - polygons_) ^ 1); }

  uint32_t cell(uint32_t patch) const {
    return is_cap(patch) ? cap(patch).cells[side(patch)] : cut_.polygons[patch].cell;
  }
  std::span<const uint32_t> points(uint32_t patch) const {
    return is_cap(patch) ? cap(patch).corners.of(cut_.cap_corners)
                         : cut_.polygons[patch].corners.of(cut_.polygon_corners);
  }

  /// Calls visit(triangle) with indices into points(patch), facing out of the cell.
  template <class Visit>
  void for_each_triangle(uint32_t patch, const Visit& visit) const {
    if (is_cap(patch)) {
      const bool backward = side(patch) == 1;
      for (const Triangle& t : cap(patch).triangles.of(cut_.cap_triangles))
        visit(backward ? Triangle{t[0], t[2], t[1]} : t);
      return;
    }
    const std::span<const uint32_t> ring = points(patch);
    for (uint32_t i = 2; i < ring.size(); ++i)
      if (cut_.is_distinct(ring[0], ring[i - 1], ring[i])) visit(Triangle{0, i - 1, i});
  }

  /// Calls visit(a, b, c) with the positions of each triangle of some patches.
  template <class Visit>
  void for_each_face(std::span<const uint32_t> patches, const Visit& visit) const {
    for (const uint32_t patch : patches) {
      const std::span<const uint32_t> ring = points(patch);
      for_each_triangle(patch, [&](const Triangle& t) {
        visit(cut_.points[ring[t[0]]], cut_.points[ring[t[1]]], cut_.points[ring[t[2]]]);
      });
    }
  }

 private:
  const Cut& cut_;
  uint32_t polygons_;
};

/// An island, or the wall of a cavity.
struct Shell {
  uint32_t cell = 0;
  double volume = 0;  ///< Negative for a cavity.
  double area = 0;
};

struct Shells {
  std::vector<Shell> all;          ///< In the order of their cells.
  Lists patches;                   ///< For each shell, its polygons first.
  std::vector<uint32_t> of_patch;  ///< For each patch, its shell.
};

Shells find_shells(const Cut& cut, const Job& job);

}  // namespace rubble::cutting
