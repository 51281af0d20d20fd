// Convex hulls that together stand for one solid of any shape.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "collection/polyhedron.hpp"

namespace rubble {

/// A closed surface in arrays that belong to someone else.
struct SolidView {
  std::span<const Vec3> positions;
  std::span<const Triangle> triangles;
  uint32_t first_vertex = 0;  ///< The triangles' index for the first of `positions`.

  static SolidView of(const CollectionData& data, const Piece& piece) {
    return {piece.vertices.of(data.mesh.positions), piece.triangles.of(data.mesh.triangles),
            piece.vertices.first};
  }
  std::array<Vec3d, 3> corners(const Triangle& triangle) const {
    const auto at = [&](int corner) { return Vec3d(positions[triangle[corner] - first_vertex]); };
    return {at(0), at(1), at(2)};
  }
};

struct HullLimits {
  double stand_off = 0;   ///< How far a hull's surface may be from its solid; m, above 0.
  double overlap = 0;     ///< How deep two hulls may be in each other; m, above 0.
  uint32_t vertices = 0;  ///< The most in one hull; at least 4.
};

/// At least one hull, none of them flat, and no two overlapping. A convex solid has exactly one.
class Decomposition {
 public:
  /// `solid` needs a vertex, and its arrays must outlive this. Its frame is at `origin`.
  Decomposition(SolidView solid, Vec3 origin, const HullLimits& limits);
  Decomposition(Decomposition&&) noexcept;
  Decomposition& operator=(Decomposition&&) noexcept;
  ~Decomposition();

  size_t size() const;
  /// In the solid's frame, as are the bounds.
  const Polyhedron& hull(size_t index) const;
  Bounds bounds() const;

  bool overlaps(const Decomposition& other) const;

  /// Cuts the hulls of both where they overlap. A hull that is cut takes up vertices that the
  /// limit had dropped, and so may need separating again, from this or any other neighbour.
  void separate_from(Decomposition& other);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rubble
