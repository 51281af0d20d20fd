// Shapes as arrays.
#pragma once

#include <rubble/shape.hpp>
#include <vector>

#include "collection/shape_set.hpp"
#include "core/container.hpp"

namespace rubble::files {

/// Each shape's row is its number in the set.
void write_shapes(ContainerWriter& writer, ShapeSet set);
/// They are all valid.
Result<std::vector<Shape>> read_shapes(const ContainerReader& reader);

}  // namespace rubble::files
