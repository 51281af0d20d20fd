// Turns open surfaces into solids.
#pragma once

#include "solid/workpiece.hpp"

namespace rubble::cutting {

struct Closing {
  uint32_t holes = 0;                            ///< That were capped.
  uint32_t sheets = 0;                           ///< That were given a wall.
  double thinnest = Extent::kFar, thickest = 0;  ///< Of those walls; m.
  uint32_t lines = 0;                            ///< Components with no area, which were left out.
};

/// Caps each open component that stands for a solid, and builds a wall behind each that is a sheet.
/// A `thickness` above zero is that of every wall, and makes a shell of whatever can be seen from
/// behind.
Closing close_surface(Workpiece& work, double thickness);

}  // namespace rubble::cutting
