// The part of the sites' Voronoi diagram that can meet the solid.
#pragma once

#include <array>

#include "collection/lists.hpp"
#include "cut/grid.hpp"

namespace rubble::cutting {

/// The index from `begin` to `end` whose key is `wanted`. The keys ascend, and one must be it. A
/// binary search without the branches that make the standard one slow on short lists.
template <class Key, class KeyOf>
uint32_t find_present(uint32_t begin, uint32_t end, Key wanted, const KeyOf& key_of) {
  for (uint32_t count = end - begin; count > 1; count -= count / 2)
    begin += count / 2 * uint32_t(key_of(begin + count / 2) <= wanted);
  return begin;
}

/// Faces and edges are named by their sites, in ascending order, and are sorted by those names.
struct Voronoi {
  struct Edge {
    std::array<uint32_t, 3> sites;
    /// Vertices, along cross(second site - first, third - first); kNone far outside the solid.
    uint32_t from, to;
  };

  std::vector<GridPoint> sites;
  Lists neighbours;  ///< For each site, ascending.
  std::array<std::vector<float>, 3>
      offsets;  ///< By axis: from each site to each neighbour, rounded.
  std::vector<std::array<uint32_t, 2>> faces;
  std::vector<Edge> edges;
  std::vector<std::array<uint32_t, 4>> vertices;  ///< Each one's sites.

  std::vector<uint32_t> first_face;  ///< For each site, and one more: the first that it leads.
  std::vector<uint32_t> first_edge;  ///< Likewise for each face.

  uint32_t face_between(uint32_t low, uint32_t high) const;
  uint32_t edge_between(const std::array<uint32_t, 3>& ascending) const;

  /// The site nearest to a point, found by walking from any site. The lower wins a tie.
  uint32_t nearest_site(GridPoint point, uint32_t start) const;
};

/// The sites must be distinct and in lexicographic order.
Voronoi make_voronoi(std::vector<GridPoint> sites);

}  // namespace rubble::cutting
