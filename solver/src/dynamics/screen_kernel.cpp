#include "dynamics/narrow_phase.hpp"
#include "simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/screen_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rubble::dynamics::HWY_NAMESPACE {

using namespace lanes::HWY_NAMESPACE;

size_t screen(const Pair* pairs, size_t count, const ColliderState* colliders, float dt,
              Screened* listed) {
  static_assert(int(Verdict::Reuse) == 1 && int(Verdict::Collide) == 2);
  constexpr size_t kAhead = 32;
  size_t size = 0;
  for (size_t first = 0; first < count; first += kLanes) {
    const Pair* pair[kLanes];
    const ColliderState *a[kLanes], *b[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      pair[lane] = pairs + std::min(first + lane, count - 1);
      prefetch(pairs + std::min(first + lane + kAhead, count - 1));
      a[lane] = colliders + pair[lane]->a;
      b[lane] = colliders + pair[lane]->b;
    }
    const Quads position_b = load_quads(b, 0), rotation_a = load_quads(a, 1);
    const Vectors offset = position_b.v - load_quads(a, 0).v;
    const Floats radius = position_b.w;

    // How far b has moved and turned since it was last collided, as a sees it.
    const Quads old_position = load_quads(pair, 1), normal = load_quads(pair, 3);
    const Vectors moved = unrotate(rotation_a, offset) - old_position.v;
    const Vectors turn =
        turn_between(load_quads(pair, 2), turn_between(rotation_a, load_quads(b, 1))).v;
    const Floats turned = hn::Sqrt(dot(turn, turn)) * (radius + radius);
    const Floats least_gap = old_position.w + dot(normal.v, moved) - turned;

    // How much of the gap can close in this step.
    const Vectors spin_a = load_quads(a, 3).v, spin = load_quads(b, 3).v - spin_a;
    const Vectors velocity = load_quads(b, 2).v - load_quads(a, 2).v - cross(spin_a, offset);
    const Floats approach =
        greatest(hn::Neg(dot(rotate(rotation_a, normal.v), velocity)), splat(0));
    const Floats reach =
        load_quads(pair, 0).w + (approach + hn::Sqrt(dot(spin, spin)) * radius) * splat(dt);

    const uint32_t apart = bits_of(least_gap > reach);
    const uint32_t still = bits_of(hn::And(hn::Sqrt(dot(moved, moved)) + turned < normal.w,
                                           approach < splat(landing_speed(dt))));
    for (size_t lane = 0; lane < kLanes && first + lane < count; ++lane) {
      const uint32_t touched = pair[lane]->point_count > 0, near = ~apart >> lane & 1;
      const uint32_t reuse = still >> lane & touched;
      listed[size] = {uint16_t(first + lane), Verdict(near * (2 - reuse))};
      size += near | touched | uint32_t(pair[lane]->ghost);
    }
  }
  return size;
}

}  // namespace rubble::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rubble::dynamics {

ScreenKernel screen_kernel(Simd simd) { return RUBBLE_KERNEL(simd, screen); }

}  // namespace rubble::dynamics
#endif
