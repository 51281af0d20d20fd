// Chooses among the copies of a kernel that Highway compiles, one for each instruction set.
// Highway's own dispatch is global, whereas each world has its own choice.
//
// A kernel's file includes this header before any of Highway's. So that every copy gives the same
// bits, kernels use no MulAdd and no approximations, and never add across lanes.
#pragma once

#include <rubble/simd.hpp>

// Leaves the portable target and those that Simd names.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL)

/// A pointer to `function`, from the enclosing namespace's HWY_NAMESPACE for a resolved `simd`.
#define RUBBLE_KERNEL(simd, function)                                                             \
  ::rubble::choose_kernel<decltype(&HWY_STATIC_DISPATCH(function))>(                              \
      simd, &HWY_STATIC_DISPATCH(function), HWY_CHOOSE_SSE4(function), HWY_CHOOSE_AVX2(function), \
      HWY_CHOOSE_AVX3(function))

namespace rubble {

/// The most floats in any vector. Arrays that kernels read are padded to a multiple of it.
inline constexpr int kMaxLanes = 16;

constexpr size_t padded(size_t count) { return (count + kMaxLanes - 1) / kMaxLanes * kMaxLanes; }

/// `simd` if it is supported and not Best; otherwise the widest that is supported.
Simd resolve(Simd simd);

template <class Kernel>
Kernel choose_kernel(Simd simd, Kernel portable, Kernel sse4, Kernel avx2, Kernel avx512) {
  switch (simd) {
    case Simd::Sse4: return sse4;
    case Simd::Avx2: return avx2;
    case Simd::Avx512: return avx512;
    default: return portable;
  }
}

}  // namespace rubble
