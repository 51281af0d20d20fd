#pragma once

#include "job.hpp"
#include "output.hpp"

namespace rubble::exporting {

/// The viewer's page: one HTML file that holds the viewer and what it shows.
void write_page(const Job& job, Output& output);

}  // namespace rubble::exporting
