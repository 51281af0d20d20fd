#pragma once

#include "job.hpp"
#include "output.hpp"

namespace rubble::exporting {

/// A cache's events as JSON, one to a line.
void write_events(const Job& job, Output& output);

}  // namespace rubble::exporting
