#include "dynamics/narrow_phase.hpp"

namespace rubble::dynamics {
namespace {

using collision::Manifold;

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
    Patch old = pair.point_count > 0 ? patch : first_patch(pair, colliders);
    // Hulls of concave pieces can overlap at birth; pushing them apart would be an explosion.
    if (pair.normal == Vec3{} && are_siblings(pair, colliders)) old.allowance = Bounds::kFar;
    const Vec3 center = lay_patch(manifold, b.frame, old, patch);
    if (pair.point_count > 0 && dot(pair.normal, manifold.normal) > kSameContactCosine)
      inherit_impulses(pair, old, b.frame * old.center - center, manifold.normal, manifold.count,
                       patch);
    if (is_landing(manifold, b.reach, context.dt)) pair.landing_steps = kLandingSteps;
  }
  record(manifold, b, pair);
}

/// Refreshes some of a run's pairs. Shapes are fetched from memory while others are collided.
void refresh_all(std::span<const uint16_t> rows, Pair* pairs, Patch* patches,
                 const Colliders& colliders, const StepContext& context) {
  const auto ahead = [&](size_t i, const auto& fetch) {
    if (i >= rows.size()) return;
    fetch(colliders.info[pairs[rows[i]].a]);
    fetch(colliders.info[pairs[rows[i]].b]);
  };
  for (size_t i = 0; i < rows.size(); ++i)
    ahead(i, [](const Collider& info) { prefetch(info.geometry, 2 * kCacheLine); });
  for (size_t i = 0; i < rows.size(); ++i) {
    ahead(i + 1, [](const Collider& info) { info.geometry->hull.prefetch(); });
    prefetch(&patches[rows[i]], sizeof(Patch));
    refresh(pairs[rows[i]], patches[rows[i]], colliders, context);
  }
}

/// Brings a run of pairs up to date, and writes their contacts.
Contact* update_run(Range run, Pairs& all, const Colliders& colliders,
                    std::span<const uint8_t> changed, const StepContext& context,
                    Contact* contacts) {
  Pair* pairs = &all.pairs[run.first];
  Patch* patches = &all.patches[run.first];
  Screened screened[kPairsPerRun];
  const std::span listed(
      screened,
      screen_kernel(context.simd)(pairs, run.count, colliders.state.data(), context.dt, screened));

  // Only changes are written, so that a pair at rest never has to go back to memory.
  uint16_t stale[kPairsPerRun];
  size_t stale_count = 0;
  for (const auto [i, verdict] : listed) {
    Pair& pair = pairs[i];
    prefetch(&patches[i].impulse);
    if (pair.row != Pair::Row::Convex) continue;
    if (!changed.empty() && !changed[colliders.state[pair.a].body] &&
        !changed[colliders.state[pair.b].body])
      continue;
    if (pair.landing_steps > 0) --pair.landing_steps;
    if (verdict == Verdict::Apart) pair.point_count = 0;
    stale[stale_count] = i;
    stale_count += verdict == Verdict::Collide;
  }
  refresh_all({stale, stale_count}, pairs, patches, colliders, context);

  for (const auto [i, verdict] : listed) {
    Pair& pair = pairs[i];
    if (pair.point_count == 0) {
      pair.ghost = false;
      pair.landing_steps = 0;
      continue;
    }
    const std::array<float, 4>& impulse = patches[i].impulse;
    *contacts++ = {run.first + i,
                   colliders.state[pair.a].body,
                   colliders.state[pair.b].body,
                   pair.point_count,
                   pair.ghost,
                   pair.landing_steps > 0,
                   (impulse[0] + impulse[1] + impulse[2] + impulse[3]) / context.last_substep};
  }
  return contacts;
}

}  // namespace

Manifold collide_pair(const Pair& pair, const Colliders& colliders, const StepContext& context) {
  if (pair.row != Pair::Row::Convex) return collide_surface_row(pair, colliders, context);
  return collide(pair, relative(pair, colliders, context.dt), colliders, context);
}

void NarrowPhase::run(const Colliders& colliders, std::span<const uint8_t> changed, Pairs& pairs,
                      const StepContext& context, const std::function<void()>& chore,
                      std::vector<Contact>& contacts) {
  if (pairs.any_surface()) surface_pairs_.update(colliders, pairs, context);
  if (pairs.size() == 0) chore();
  const std::span<Contact> found = sieve_.sift(
      context.executor, pairs.size(), kPairsPerRun, [&](size_t begin, size_t end, Contact* out) {
        if (begin == 0) chore();
        return update_run({uint32_t(begin), uint32_t(end - begin)}, pairs, colliders, changed,
                          context, out);
      });
  contacts.clear();
  if (found.size() > contacts.capacity()) contacts.reserve(2 * found.size());
  contacts.insert(contacts.end(), found.begin(), found.end());
}

}  // namespace rubble::dynamics
