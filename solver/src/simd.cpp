#include "simd.hpp"

#include <hwy/targets.h>

namespace rubble {
namespace {

/// On x86 the compiler's own test leaves Highway's shared library unused, and so unloaded. Version
/// 1.0 of it spends 4 ms on calibrating a timer whenever a program starts.
int64_t supported_targets() {
#if HWY_ARCH_X86 && defined(__GNUC__)
  __builtin_cpu_init();
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") &&
                    __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  return (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) | (avx512 ? HWY_AVX3 : 0);
#else
  return hwy::SupportedTargets();
#endif
}

}  // namespace

bool is_supported(Simd simd) {
  const int64_t usable = supported_targets() & HWY_TARGETS;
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
