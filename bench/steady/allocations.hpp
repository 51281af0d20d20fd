#pragma once

#include <cstdint>

namespace rubble::bench {

/// How often any thread has called malloc or its kin, which `new` does too.
uint64_t allocation_count();

}  // namespace rubble::bench
