#pragma once

#include <rubble/executor.hpp>
#include <rubble/simd.hpp>

#include "collision/hull_kernels.hpp"

namespace rubble::dynamics {

/// What every stage of a step needs to know.
struct StepContext {
  Executor* executor = nullptr;
  Simd simd = Simd::Portable;
  const collision::HullKernels* hull_kernels = nullptr;
  float dt = 0;            ///< s
  float last_substep = 1;  ///< s; what remembered impulses acted over.
};

}  // namespace rubble::dynamics
