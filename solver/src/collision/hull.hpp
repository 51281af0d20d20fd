// A convex polyhedron, laid out for collision tests.
#pragma once

#include <cstdint>
#include <rubble/math.hpp>
#include <span>
#include <vector>

#include "collection/polyhedron.hpp"
#include "core/memory.hpp"

namespace rubble::collision {

inline constexpr uint32_t kMaxHullVertices = 128;
inline constexpr uint32_t kMaxHullFaces = 2 * kMaxHullVertices;
inline constexpr uint32_t kMaxHullEdges = 3 * kMaxHullVertices;

/// About a kilobyte for a Voronoi cell, in two blocks. Its origin is inside it.
class Hull {
 public:
  struct Edge {
    uint16_t tail, head;   ///< Vertices.
    uint16_t left, right;  ///< Faces; the edge runs anticlockwise round the left one.
  };

  /// One array for each coordinate, padded to whole SIMD vectors with copies of the first row.
  struct Columns {
    const float *x, *y, *z;
    Vec3 operator[](uint32_t row) const { return {x[row], y[row], z[row]}; }
  };

  Hull() = default;
  /// Moves the polyhedron so that `origin` becomes the hull's.
  Hull(const Polyhedron& polyhedron, Vec3 origin);

  uint32_t vertex_count() const { return vertex_count_; }
  uint32_t face_count() const { return face_count_; }
  uint32_t edge_count() const { return edge_count_; }

  Columns vertices() const { return columns(0, vertex_rows_); }
  Columns normals() const { return columns(3 * vertex_rows_, face_rows_); }
  const float* offsets() const { return normals().z + face_rows_; }
  /// For each edge, the cosine of the angle between its faces' normals.
  const float* edge_cosines() const { return offsets() + face_rows_; }

  const uint16_t* left_faces() const { return links_.data(); }
  const uint16_t* right_faces() const { return links_.data() + edge_rows_; }
  Edge edge(uint32_t index) const {
    const uint16_t* ends = links_.data() + 2 * edge_rows_ + 2 * index;
    return {ends[0], ends[1], left_faces()[index], right_faces()[index]};
  }

  /// Anticlockwise from outside.
  std::span<const uint16_t> corners_of(uint32_t face) const { return list(face); }
  std::span<const uint16_t> faces_at(uint32_t vertex) const {
    return list(face_count_ + 1 + vertex);
  }

  float height_above(uint32_t face, Vec3 point) const {
    return dot(normals()[face], point) - offsets()[face];
  }

  /// Of the largest sphere inside and the smallest outside, both about the origin.
  float inner_radius() const { return inner_radius_; }
  float outer_radius() const { return outer_radius_; }

  /// Starts to fetch what a collision reads of it.
  void prefetch() const {
    constexpr size_t kMost = 16 * kCacheLine;
    rubble::prefetch(numbers_.data(), std::min(numbers_.size() * sizeof(float), kMost));
    rubble::prefetch(links_.data(), std::min(links_.size() * sizeof(uint16_t), kMost));
  }

 private:
  Columns columns(uint32_t first, uint32_t rows) const {
    const float* x = numbers_.data() + first;
    return {x, x + rows, x + 2 * rows};
  }
  std::span<const uint16_t> list(uint32_t index) const {
    const uint16_t* starts = links_.data() + 2 * edge_rows_ + 2 * edge_count_;
    return {links_.data() + starts[index], links_.data() + starts[index + 1]};
  }
  void link(const Polyhedron& polyhedron, std::span<const Edge> edges);

  std::vector<float> numbers_;   // Vertices, normals, offsets, edge cosines.
  std::vector<uint16_t> links_;  // Edges' faces and ends; where each list starts; the lists.
  uint16_t vertex_count_ = 0, face_count_ = 0, edge_count_ = 0;
  uint16_t vertex_rows_ = 0, face_rows_ = 0, edge_rows_ = 0;
  float inner_radius_ = 0, outer_radius_ = 0;
};

}  // namespace rubble::collision
