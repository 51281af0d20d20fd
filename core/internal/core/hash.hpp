#pragma once

#include <cstddef>
#include <cstdint>

namespace rubble {

/// XXH3. Pass one hash as the next one's seed to cover several buffers.
uint64_t hash_bytes(const void* data, size_t size, uint64_t seed = 0);

}  // namespace rubble
