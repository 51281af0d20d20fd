// A surface under repair, which carries its attributes through every edit.
#pragma once

#include <map>

#include "solid/surface.hpp"

namespace rubble::cutting {

/// `source_vertex` indexes its own attributes, which start as the mesh's. An edit leaves the twins
/// stale, until link_edges().
class Workpiece : public Surface {
 public:
  /// The mesh must outlive it.
  explicit Workpiece(const Mesh& mesh);

  /// Of the source's bounds; m.
  double diagonal() const { return length(extent_.size()); }
  const Extent& extent() const { return extent_; }
  /// The spacing of floats at the source's furthest vertex; m.
  double rounding() const;

  uint32_t add_vertex(Vec3d position);

  /// A triangle that is yet to be added.
  struct Face {
    Triangle vertices, sources;
    uint32_t source_triangle;
  };
  Face face(uint32_t triangle) const;
  /// Between some vertices in or near a triangle, with the attributes that it has there.
  Face face_within(uint32_t triangle, Triangle vertices);
  /// A face that the source lacks, shaded flat. Each corner takes the rest from a corner near it.
  Face new_face(Triangle vertices, Triangle like_corners);
  /// The face wound the other way. Normals that pointed with it follow it.
  Face reversed(Face face);

  void add(const Face& face);
  void set(uint32_t triangle, const Face& face);
  void turn_over(uint32_t triangle) { set(triangle, reversed(face(triangle))); }
  /// Splits a corner's edge at some vertices, in their order along it, in this triangle alone.
  void split_edge(uint32_t corner, std::span<const uint32_t> vertices);
  /// `unwanted` has a flag for each of the first triangles. Returns how many were set.
  uint32_t remove(const std::vector<uint8_t>& unwanted);
  /// Replaces each vertex by its root, and removes the triangles that then repeat one.
  void merge_vertices(DisjointSets& sets);

  Mesh to_mesh() const;

 private:
  uint32_t source_at(uint32_t triangle, uint32_t vertex_index);
  uint32_t add_source(Triangle sources, Vec3d weights);
  uint32_t with_normal(uint32_t source, Vec3 normal);

  const Mesh* source_;
  Extent extent_;
  Mesh attributes_;  // Only normals, UVs and colours.
  uint32_t source_count_;
  // What has been made before, so that neighbouring faces share it.
  std::map<std::array<uint32_t, 4>, uint32_t> blends_, renormalled_;
};

/// The weights of a triangle's corners at a point in or near it. None is negative.
Vec3d barycentric(const std::array<Vec3d, 3>& corners, Vec3d point);

}  // namespace rubble::cutting
