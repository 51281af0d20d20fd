#pragma once

#include "finish/cracks.hpp"
#include "job.hpp"

namespace rubble::cutting {

/// Gives each crack its finer mesh, with edges no longer than `spacing` unless the crack is too
/// narrow for them to show. Adds the places, and the middles of the borders.
void refine(std::vector<Crack>& cracks, const Mesh& mesh, double spacing, Places& places,
            const Job& job);

}  // namespace rubble::cutting
