// All that a page shows, but for its frames. viewer/src/description.js gives the layout.
#pragma once

#include "job.hpp"
#include "output.hpp"
#include "page/frames.hpp"

namespace rubble::exporting {

/// Writes a block of JSON, and a block of the arrays that it refers to.
void write_description(const Job& job, const FramesWritten& frames, Output& output);

}  // namespace rubble::exporting
