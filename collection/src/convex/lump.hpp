#pragma once

#include "collection/decomposition.hpp"
#include "convex/geometry.hpp"

namespace rubble::convex {

/// A solid that planes can cut again and again. A face is a set of directed edges in no order, so
/// a cut face needs no triangles, whatever holes and islands it has. Vertices may repeat.
class Lump {
 public:
  Lump() = default;
  explicit Lump(const SolidView& solid);

  /// The part in a half-space. A vertex within `snap` of the plane counts as on it.
  Lump clipped(const HalfSpace& space, double snap) const;
  void add(const Lump& other);

  std::span<const Vec3> vertices() const { return vertices_; }
  double volume() const;

  /// A face's plane, with the solid behind it.
  struct Facet {
    HalfSpace plane;
    double area;
  };
  std::vector<Facet> facets() const;

 private:
  using Edge = std::array<uint32_t, 2>;

  /// Calls visit(a point of the face, its normal times twice its area).
  template <class Visit>
  void for_each_face(const Visit& visit) const;
  void end_face();

  std::vector<Vec3> vertices_;
  std::vector<Edge> edges_;
  std::vector<uint32_t> face_ends_;  // In `edges_`.
};

}  // namespace rubble::convex
