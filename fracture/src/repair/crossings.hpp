// Where a closed surface passes through itself.
//
// Real meshes are full of faces that touch or share a plane. Rather than treat each such case,
// every decision is made exactly on a copy whose components have grown a little, each by its own
// amount, and whose vertices are shaken. There, faces that touched overlap, and all that cross do
// so cleanly.
#pragma once

#include <optional>

#include "collection/box_tree.hpp"
#include "job.hpp"
#include "solid/components.hpp"

namespace rubble::cutting {

/// A closed manifold in general position. Its positions are whole numbers of steps below 2^40.
struct Shaken {
  Surface surface;
  double step = 0;  ///< m

  /// `source` must have a vertex for each fan, and one edge at most between two vertices. Each
  /// component grows by one or two times `growth`, in m.
  Shaken(const Surface& source, const Components& components, std::span<const Vec3d> outward,
         double growth, uint64_t seed);
};

struct Crossings {
  /// A point where an edge passes through a triangle.
  struct Piercing {
    uint32_t edge;  ///< The lower of its two corners, whose direction it has.
    uint32_t triangle;
    double along;  ///< From 0 to 1.
    bool enters;   ///< It goes from the front to the back.
  };

  /// Where two triangles cross. It runs along the first's normal × the second's, so in the first
  /// what is behind the second lies to its left.
  struct Segment {
    std::array<uint32_t, 2> triangles;  ///< The lower first.
    /// A vertex that the triangles share, or the count of vertices plus the index of a piercing.
    std::array<uint32_t, 2> ends;
  };

  std::vector<Piercing> piercings;  ///< By edge, and then along it.
  std::vector<Segment> segments;    ///< By their triangles.
};

/// None in the rare case that shaking left a tie.
std::optional<Crossings> find_crossings(const Shaken& shaken, const BoxTree& tree, const Job& job);

}  // namespace rubble::cutting
