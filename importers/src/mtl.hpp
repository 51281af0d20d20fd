// The material libraries of OBJ files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "draft.hpp"

namespace rubble::importing {

/// Adds a material for each name, in order, from the files that each `mtllib` line lists. What is
/// missing or wrong in them is a warning, as the shape does not depend on it.
void add_mtl_materials(const std::vector<std::string>& names,
                       const std::vector<std::string>& libraries, Draft& draft);

}  // namespace rubble::importing
