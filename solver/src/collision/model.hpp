// A whole shape, as the geometries that collide for it.
#pragma once

#include <optional>
#include <vector>

#include "collision/aabb_tree.hpp"
#include "collision/geometry.hpp"

namespace rubble::collision {

struct Model {
  std::vector<Geometry> parts;  ///< Each described in the shape's frame, and not turned from it.
  MassProperties mass;
  std::optional<AabbTree> hierarchy;  ///< Of the parts, if there are several.
  // What it was made from, if it is from a ModelCache.
  Shape shape{};
  bool solid = false;

  /// For a valid shape. A triangle mesh becomes hulls if it is to be `solid`, and else a surface.
  /// Fails if it cannot be solid, or if the shape is too small or too large.
  static Result<Model> of(const Shape& shape, bool solid, Simd simd);
};

}  // namespace rubble::collision
