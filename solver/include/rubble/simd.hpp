#pragma once

#include <cstdint>
#include <string_view>

namespace rubble {

/// Instruction sets. All give the same bits.
enum class Simd : uint8_t { Best, Portable, Sse4, Avx2, Avx512 };

/// Whether this build, on this processor, can use `simd`.
bool is_supported(Simd simd);
/// "best", "portable", "sse4", "avx2" or "avx512".
std::string_view name_of(Simd simd);

}  // namespace rubble
