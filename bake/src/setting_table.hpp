#pragma once

#include "bake/settings.hpp"
#include "node.hpp"

namespace rubble::baking {

/// "x", "y", "z" or a vector, which is normalised.
Vec3 read_direction(const Node& node);
ImportOptions read_import(const Node& node);
FractureRecipe read_fracture(const Node& node);

}  // namespace rubble::baking
