#pragma once

#include "job.hpp"
#include "output.hpp"

namespace rubble::exporting {

/// A collection as Wavefront OBJ, with its .mtl and textures beside it.
void write_obj(const Job& job, Output& output);

}  // namespace rubble::exporting
