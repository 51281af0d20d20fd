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

  /// For a valid shape. Fails if it is `dynamic` and cannot be.
  static Result<Model> of(const Shape& shape, bool dynamic, Simd simd);
};

}  // namespace rubble::collision
