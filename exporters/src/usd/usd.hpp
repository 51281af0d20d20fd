#pragma once

#include "job.hpp"
#include "output.hpp"

namespace rubble::exporting {

/// USD as text, with a prim for each track, and the textures beside it.
void write_usda(const Job& job, Output& output);

}  // namespace rubble::exporting
