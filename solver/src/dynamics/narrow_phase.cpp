#include "dynamics/narrow_phase.hpp"

#include "core/parallel.hpp"

namespace rubble::dynamics {
namespace {

using collision::Manifold;

constexpr size_t kPairsPerRun = 256;

Manifold collide(const Pair& pair, const Relative& b, const Colliders& colliders,
                 const StepContext& context) {
  return collide_moving(*colliders.info[pair.a].geometry, *colliders.info[pair.b].geometry, b.frame,
                        b.reach, pair.point_count == 0 ? pair.normal : Vec3{},
                        *context.hull_kernels);
}

bool are_siblings(const Pair& pair, const Colliders& colliders) {
  const uint32_t destructible = colliders.info[pair.a].destructible;
  return destructible != kNone && destructible == colliders.info[pair.b].destructible;
}

void refresh(Pair& pair, Patch& patch, const Colliders& colliders, const StepContext& context) {
  const Relative b = relative(pair, colliders, context.dt);
  const Manifold manifold = collide(pair, b, colliders, context);
  if (manifold.count > 0) {
    // Hulls of concave pieces can overlap at birth; pushing them apart would be an explosion.
    if (pair.normal == Vec3{} && are_siblings(pair, colliders)) patch.allowance = Bounds::kFar;
    const Patch old = patch;
    const Vec3 center = lay_patch(manifold, b.frame, old, patch);
    if (pair.point_count > 0 && dot(pair.normal, manifold.normal) > kSameContactCosine)
      inherit_impulses(pair, old, b.frame * old.center - center, manifold.normal, manifold.count,
                       patch);
    if (is_landing(manifold, b.reach, context.dt)) pair.landing_steps = kLandingSteps;
  }
  record(manifold, b, pair);
}

}  // namespace

Manifold collide_pair(const Pair& pair, const Colliders& colliders, const StepContext& context) {
  if (pair.row != Pair::Row::Convex) return collide_surface_row(pair, colliders, context);
  return collide(pair, relative(pair, colliders, context.dt), colliders, context);
}

void NarrowPhase::run(const Colliders& colliders, Pairs& pairs, const StepContext& context,
                      std::vector<Contact>& contacts) {
  if (pairs.any_surface()) surface_pairs_.update(colliders, pairs, context);
  const ScreenKernel screen = screen_kernel(context.simd);
  found_.resize(std::max(found_.size(), pairs.size()));
  counts_.resize((pairs.size() + kPairsPerRun - 1) / kPairsPerRun);
  parallel_for(context.executor, pairs.size(), kPairsPerRun, [&](size_t begin, size_t end, int) {
    Verdict verdicts[kPairsPerRun];
    screen(&pairs.pairs[begin], end - begin, colliders.state.data(), context.dt, verdicts);
    uint32_t count = 0;
    for (size_t i = begin; i < end; ++i) {
      Pair& pair = pairs.pairs[i];
      if (pair.row == Pair::Row::Convex) {
        const Verdict verdict = verdicts[i - begin];
        pair.landing_steps -= pair.landing_steps > 0;
        if (verdict == Verdict::Collide) refresh(pair, pairs.patches[i], colliders, context);
        pair.point_count = verdict == Verdict::Apart ? 0 : pair.point_count;
      }
      pair.ghost &= pair.point_count > 0;
      if (pair.point_count == 0) continue;
      const std::array<float, 4>& impulse = pairs.patches[i].impulse;
      found_[begin + count++] = {
          uint32_t(i),
          colliders.state[pair.a].body,
          colliders.state[pair.b].body,
          pair.point_count,
          pair.ghost,
          pair.landing_steps > 0,
          (impulse[0] + impulse[1] + impulse[2] + impulse[3]) / context.last_substep};
    }
    counts_[begin / kPairsPerRun] = count;
  });

  contacts.clear();
  for (size_t run = 0; run < counts_.size(); ++run) {
    const Contact* first = &found_[run * kPairsPerRun];
    contacts.insert(contacts.end(), first, first + counts_[run]);
  }
}

}  // namespace rubble::dynamics
