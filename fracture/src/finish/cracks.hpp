// The flat cut faces that two pieces share.
#pragma once

#include "finish/places.hpp"

namespace rubble::cutting {

using Edge = std::array<uint32_t, 2>;  ///< Of places.

struct Crack {
  struct Side {
    uint32_t piece;
    std::vector<uint32_t> triangles;  ///< In the collection's mesh.
  };
  struct Corner {
    uint32_t place;  ///< kNone for a new one, until it is given its own.
    Vec3d point;
    Vec2 uv;
  };

  std::array<Side, 2> sides;  ///< The second may reach further, and be in other cracks too.
  Vec3d normal;               ///< Out of the first side.
  std::vector<Edge> border;
  double area = 0, perimeter = 0;

  // One finer mesh for both sides, facing as the first does.
  std::vector<Corner> corners{};
  std::vector<Triangle> triangles{};
};

/// Pairs the faces that have the same border, however each is divided into triangles. Where only
/// one has a vertex on that border, it becomes the middle of the other's edge.
std::vector<Crack> find_cracks(const CollectionData& data, Places& places);

}  // namespace rubble::cutting
