// A mesh's triangles, connected by position.
#pragma once

#include <array>
#include <rubble/mesh.hpp>
#include <vector>

#include "collection/geometry.hpp"
#include "collection/lists.hpp"

namespace rubble::cutting {

// Corner 3t + k is vertex k of triangle t. It also names the edge to the next corner.
inline uint32_t next_corner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
inline uint32_t previous_corner(uint32_t corner) { return corner % 3 ? corner - 1 : corner + 2; }

struct Surface {
  std::vector<Vec3d> positions;
  std::vector<uint32_t> vertex;           ///< For each corner, in `positions`.
  std::vector<uint32_t> source_vertex;    ///< For each corner, in the mesh.
  std::vector<uint32_t> source_triangle;  ///< For each triangle, in the mesh.
  std::vector<uint32_t> twin;  ///< For each corner, the same edge backwards; kNone if it has none.

  uint32_t triangle_count() const { return uint32_t(source_triangle.size()); }
  Vec3d position_at(uint32_t corner) const { return positions[vertex[corner]]; }
  /// The corner at which a triangle has a vertex.
  uint32_t corner_of(uint32_t vertex_index, uint32_t triangle) const {
    const uint32_t first = 3 * triangle;
    return first + (vertex[first + 1] == vertex_index) + 2 * (vertex[first + 2] == vertex_index);
  }
  std::array<Vec3d, 3> corners_of(uint32_t triangle) const {
    return {position_at(3 * triangle), position_at(3 * triangle + 1),
            position_at(3 * triangle + 2)};
  }
  /// The outward normal times the area.
  Vec3d area_vector(uint32_t triangle) const {
    const auto [a, b, c] = corners_of(triangle);
    return cross(b - a, c - a) * 0.5;
  }
  /// The triangle's share of the enclosed volume.
  double volume_from(Vec3d apex, uint32_t triangle) const {
    return dot(position_at(3 * triangle) - apex, area_vector(triangle)) / 3;
  }
  Extent extent_of(uint32_t triangle) const { return cutting::extent_of(corners_of(triangle)); }
  std::vector<Extent> triangle_extents() const;
  double volume() const;

  void flip(uint32_t triangle) {
    std::swap(vertex[3 * triangle + 1], vertex[3 * triangle + 2]);
    std::swap(source_vertex[3 * triangle + 1], source_vertex[3 * triangle + 2]);
  }
};

/// Joins vertices at the same position, and leaves out triangles that then repeat a vertex. It
/// sets no twins.
Surface weld(const Mesh& mesh);

/// Renumbers the triangles and vertices of a large closed surface so that neighbours are close in
/// memory, whatever order its file had them in.
void sort_by_place(Surface& surface);

/// For each edge, the corners that name it, in either direction.
Lists edges_of(const Surface& surface);

/// Whether as many of an edge's triangles run along it one way as the other.
bool is_balanced(const Surface& surface, std::span<const uint32_t> edge);

struct EdgeFault {
  uint32_t count = 0;
  Vec3d example;  ///< The middle of one such edge.
};

struct EdgeFaults {
  EdgeFault open;          ///< In an odd number of triangles.
  EdgeFault misoriented;   ///< In an even number, but more often one way than the other.
  EdgeFault non_manifold;  ///< In more than two.
};

/// Sets the twins. Where solids meet at an edge, each solid's triangles pair with each other.
/// Triangles less than `least_turn` radians apart are back to back, with no solid between them.
EdgeFaults link_edges(Surface& surface, double least_turn = 1e-5);

/// The sets of triangles that twins connect.
Partition components_of(const Surface& surface);

/// The sets of corners that twins connect around a vertex, numbered as they first appear.
Partition fans_of(const Surface& surface);

/// Gives each fan its own vertex, and drops the unused ones.
void split_fans(Surface& surface);

/// How many sets of triangles vertices connect, which means something on any surface.
uint32_t count_components(const Surface& surface);

}  // namespace rubble::cutting
