// Binary glTF.
#pragma once

#include <cstdint>

#include "job.hpp"
#include "output.hpp"

namespace rubble::exporting {

/// With a node for each track.
void write_glb(const Job& job, Output& output);
/// The same, but refuses to write more than that many bytes.
void write_glb_within(const Job& job, Output& output, uint64_t max_size);
/// A cache as one mesh, with a joint for each track.
void write_skinned_glb(const Job& job, Output& output);

}  // namespace rubble::exporting
