#pragma once

#include "collection/origins.hpp"
#include "cut/fragments.hpp"

namespace rubble::cutting {

/// Adds fragments' surfaces to a copy of their parent's collection, with its attributes.
class Painter {
 public:
  /// It adds the origins of the new vertices and triangles to `origins`.
  Painter(const Parent& parent, std::span<const Cell> cells, CollectionData& grown,
          Origins& origins);

  /// Positions are from `origin`.
  void add(const Fragment& fragment, Vec3d origin);

 private:
  /// How cut faces look.
  struct Interior {
    uint32_t material = 0, part = 0;
    double texture_size = 1;  ///< m
  };
  /// The vertex last made at one of a fragment's points.
  struct Made {
    uint32_t tag = kNone, row = 0;
  };

  static Interior interior_of(const Parent& parent);
  uint32_t add_vertex(Vec3d point, uint32_t source);
  uint32_t outer_vertex(Vec3d point, uint32_t triangle);
  uint32_t inner_vertex(Vec3d point, Vec3d normal);

  const Parent& parent_;
  std::span<const Cell> cells_;
  const Mesh& source_;
  CollectionData& grown_;
  Mesh& mesh_;
  Origins& origins_;
  Interior interior_;
  Vec3d origin_;
  uint32_t first_row_ = 0;        // Of the fragment's vertices.
  std::vector<uint32_t> copies_;  // For each of the parent's vertices, its last one.
};

}  // namespace rubble::cutting
