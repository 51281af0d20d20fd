#include "simd.hpp"

#include <hwy/targets.h>

namespace rubble {

bool is_supported(Simd simd) {
  const int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  switch (simd) {
    case Simd::Sse4: return usable & HWY_SSE4;
    case Simd::Avx2: return usable & HWY_AVX2;
    case Simd::Avx512: return usable & HWY_AVX3;
    default: return true;
  }
}

std::string_view name_of(Simd simd) {
  switch (simd) {
    case Simd::Portable: return "portable";
    case Simd::Sse4: return "sse4";
    case Simd::Avx2: return "avx2";
    case Simd::Avx512: return "avx512";
    default: return "best";
  }
}

Simd resolve(Simd simd) {
  for (const Simd choice : {simd, Simd::Avx512, Simd::Avx2, Simd::Sse4})
    if (choice != Simd::Best && is_supported(choice)) return choice;
  return Simd::Portable;
}

}  // namespace rubble
