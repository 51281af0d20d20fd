#pragma once

#include <cstdint>
#include <string>

#include "job.hpp"

namespace rubble::exporting {

/// The file's bytes. Its header holds their number in 32 bits.
std::string to_glb(const Job& job, uint64_t max_size = UINT32_MAX);

}  // namespace rubble::exporting
