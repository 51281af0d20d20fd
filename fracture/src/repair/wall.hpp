#pragma once

#include "solid/workpiece.hpp"

namespace rubble::cutting {

/// Builds a wall behind an open component, which stays where it is as the wall's front. `fans` and
/// the twins must be those of its triangles as they are. Each triangle has its own thickness.
void build_wall(Workpiece& work, std::span<const uint32_t> triangles, const Partition& fans,
                std::span<const double> thicknesses);

}  // namespace rubble::cutting
