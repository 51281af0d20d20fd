#pragma once

#include "bake/settings.hpp"
#include "node.hpp"

namespace rubble::baking {

ImportOptions read_import(const Node& node);
FractureRecipe read_fracture(const Node& node);

}  // namespace rubble::baking
