#pragma once

#include "solid/workpiece.hpp"

namespace rubble::cutting {

/// Joins open edges that lie together but for a hairline, or whose vertices do not match. Returns
/// how many open edges that closed.
uint32_t stitch_cracks(Workpiece& work);

}  // namespace rubble::cutting
