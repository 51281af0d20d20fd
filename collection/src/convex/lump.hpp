#pragma once

#include "collection/decomposition.hpp"
#include "convex/geometry.hpp"

namespace rubble::convex {

/// A solid that planes can cut again and again. A face is a set of directed edges in no order, so
/// a cut face needs no triangles, whatever holes and islands it has. Vertices may repeat.
class Lump {
 public:
  using Edge = std::array<uint32_t, 2>;

  Lump() = default;
  /// Each face's tag is its index.
  explicit Lump(const SolidView& solid);
  explicit Lump(const Polyhedron& hull);

  /// The part in a half-space. A vertex within `snap` of the plane counts as on it. Faces keep
  /// their tags, and the cut face gets `tag`.
  Lump clipped(const HalfSpace& space, double snap, uint32_t tag = 0) const;
  void add(const Lump& other);

  std::span<const Vec3> vertices() const { return vertices_; }
  double volume() const;

  size_t face_count() const { return face_ends_.size(); }
  std::span<const Edge> edges_of(size_t face) const {
    const uint32_t first = face == 0 ? 0 : face_ends_[face - 1];
    return {edges_.data() + first, face_ends_[face] - first};
  }
  uint32_t tag_of(size_t face) const { return tags_[face]; }

  /// A face's plane, with the solid behind it.
  struct Facet {
    HalfSpace plane;
    double area;
  };
  std::vector<Facet> facets() const;

 private:
  /// Calls visit(a point of the face, its normal times twice its area).
  template <class Visit>
  void for_each_face(const Visit& visit) const;
  void end_face(uint32_t tag);

  std::vector<Vec3> vertices_;
  std::vector<Edge> edges_;
  std::vector<uint32_t> face_ends_;  // In `edges_`.
  std::vector<uint32_t> tags_;       // For each face.
};

}  // namespace rubble::convex
