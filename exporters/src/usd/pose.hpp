#pragma once

#include <string>

#include "motion.hpp"

namespace rubble::exporting::usd {

/// Appends a prim's transform and visibility, with time samples for what changes.
void put_pose(std::string& text, const Motion& motion);

}  // namespace rubble::exporting::usd
