// The piece that is being cut. All that is in this folder works in its frame.
#pragma once

#include "collection/geometry.hpp"
#include "collection/lists.hpp"
#include "convex/lump.hpp"

namespace rubble::cutting {

struct Parent {
  struct Hull {
    Polyhedron shape;
    Bounds bounds;
  };

  Parent(const CollectionData& whole, uint32_t index);

  const CollectionData& data;
  uint32_t id;
  const Piece& piece;
  SolidView solid;
  std::vector<Hull> hulls;
  double size;  ///< The diagonal of its bounds; m.

  /// Distances below this are rounding; m.
  double tolerance() const { return 1e-6 * size; }
};

/// The weights of a triangle's corners that give the nearest point of its plane. If it has no
/// area, the nearest corner has them all.
Vec3d weights_in(const convex::Corners& corners, Vec3d point);

}  // namespace rubble::cutting
