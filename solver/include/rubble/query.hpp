// Questions about what is where.
#pragma once

#include <cstdint>
#include <rubble/body.hpp>
#include <rubble/handles.hpp>
#include <rubble/math.hpp>

namespace rubble {

struct Ray {
  Vec3 origin{};
  Vec3 direction{};       ///< Of any length but zero.
  float distance = 1e6f;  ///< How far it reaches; m.
  uint32_t max_hits = 1;  ///< The nearest are kept, with one for each body or piece.
};

struct QueryFilter {
  uint32_t layers = kAllLayers;  ///< Finds what has one of these among its `query_layers`.
  BodyId ignore{};
  bool sensors = false;  ///< Whether it finds sensors too.
};

/// What overlaps at the start is hit at distance zero, with a normal against the direction.
struct Hit {
  BodyOrPiece what;
  Vec3 position;       ///< Where they touch, in the world.
  Vec3 normal;         ///< Of the surface that was hit.
  float distance = 0;  ///< Along the ray; m.
};

}  // namespace rubble
