// Keeps each pair's contact patch up to date.
#pragma once

#include <span>
#include <vector>

#include "collision/collide.hpp"
#include "dynamics/patches.hpp"
#include "dynamics/step_context.hpp"
#include "dynamics/surface_pairs.hpp"
#include "dynamics/sweep.hpp"

namespace rubble::dynamics {

/// What a pair needs in this step.
enum class Verdict : uint8_t {
  Apart,  ///< Its last axis still separates it.
  Reuse,  ///< It has barely moved, so its patch is still good (Erin Catto's contact recycling).
  Collide,
};

struct Screened {
  uint16_t index;
  Verdict verdict;
};

/// Judges `count` pairs, in SIMD, without looking at their shapes. It lists all but those that were
/// apart and still are, and returns how many.
using ScreenKernel = size_t (*)(const Pair* pairs, size_t count, const ColliderState* colliders,
                                float dt, Screened* listed);
ScreenKernel screen_kernel(Simd simd);

/// Collides a pair's shapes where they are now, looking one step ahead. In collider a's frame.
collision::Manifold collide_pair(const Pair& pair, const Colliders& colliders,
                                 const StepContext& context);

class NarrowPhase {
 public:
  void provide_for(size_t pairs) { sieve_.provide_for(pairs); }
  /// Replaces `contacts` with those of the pairs that touch, or may in this step, in pair order.
  /// When it is run again in a step, `changed` says for each body whether its pairs need another
  /// look. One worker does `chore` meanwhile.
  void run(const Colliders& colliders, std::span<const uint8_t> changed, Pairs& pairs,
           const StepContext& context, const std::function<void()>& chore,
           std::vector<Contact>& contacts);

 private:
  SurfacePairs surface_pairs_;
  Sieve<Contact> sieve_;
};

}  // namespace rubble::dynamics
