// What the cutter takes: a closed surface that faces outward.
#pragma once

#include <rubble/fracture.hpp>

#include "collection/geometry.hpp"
#include "solid/surface.hpp"

namespace rubble::cutting {

/// A manifold: every edge has a twin, and solids that meet at a point have a vertex each there.
struct Solid : Surface {
  std::vector<uint32_t> corner_at;  ///< For each vertex, one of its corners.
  Extent extent;
  double thickness = 0;  ///< Volume divided by area; m.

  /// Calls visit(corner) for each corner at a vertex, in turn around it.
  template <class Visit>
  void for_each_corner_at(uint32_t vertex_index, const Visit& visit) const {
    uint32_t corner = corner_at[vertex_index];
    do {
      visit(corner);
      corner = next_corner(twin[corner]);
    } while (corner != corner_at[vertex_index]);
  }
};

Result<void> check_size(const Extent& extent);
Result<void> check_closed(const EdgeFaults& faults);

/// An error unless the mesh, which must be valid, is closed and has a volume. It should be free of
/// the other faults that repair() mends, too.
Result<Solid> make_solid(const Mesh& mesh);
/// Likewise, once the mesh is welded and every edge has a twin.
Result<Solid> make_solid(Surface closed);

}  // namespace rubble::cutting
