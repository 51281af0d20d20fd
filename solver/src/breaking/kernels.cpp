#include "breaking/kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "breaking/kernels.cpp"
#include <hwy/foreach_target.h>  // Before highway.h.

#include "breaking/screws-inl.hpp"
#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rubble::breaking::HWY_NAMESPACE {

using namespace lanes::HWY_NAMESPACE;

/// How much the shear strength grows with pressure across the face.
constexpr float kInternalFriction = 0.7f;
/// Spring blocks go through each phase this many at a time, so that no load waits on a store.
constexpr size_t kBatch = 4;

HWY_INLINE Floats read(const Row& row, int lane) { return load(&row[lane]); }
HWY_INLINE Vectors read(const VectorRows& rows, int lane) {
  return {read(rows.x, lane), read(rows.y, lane), read(rows.z, lane)};
}
HWY_INLINE void write(const Vectors& v, VectorRows& rows, int lane) {
  store(v.x, &rows.x[lane]);
  store(v.y, &rows.y[lane]);
  store(v.z, &rows.z[lane]);
}
HWY_INLINE Vectors times(const MatrixRows& m, int lane, const Vectors& v) {
  const Vectors d = read(m.diagonal, lane), a = read(m.across, lane);
  return {d.x * v.x + a.z * v.y + a.y * v.z, a.z * v.x + d.y * v.y + a.x * v.z,
          a.y * v.x + a.x * v.y + d.z * v.z};
}

/// Lists `first` plus each lane that is set, and returns how many.
HWY_INLINE uint32_t list(Mask mask, size_t first, uint32_t* out) {
  if (hn::AllFalse(kFloats, mask)) return 0;
  Row flags;
  store(hn::IfThenElseZero(mask, splat(1)), flags.data());
  uint32_t count = 0;
  for (int lane = 0; lane < kLanes; ++lane)
    if (flags[lane] != 0) out[count++] = uint32_t(first + lane);
  return count;
}

/// The failure criterion, with each stress as the displacement that causes it. Over 1, it breaks.
HWY_INLINE Floats load_on(const SpringBlock& s, int lane, const Vectors& normal, Floats opening,
                          Floats slip_squared, const Vectors& turn) {
  const Vectors diagonal = read(s.rocking.diagonal, lane), tilt = cross(normal, turn);
  const Floats polar = diagonal.x + diagonal.y + diagonal.z;  // Twice the face's mean r².
  const Floats tilt_squared =
      splat(0.5f) * polar * dot(tilt, tilt) - dot(tilt, times(s.rocking, lane, tilt));
  const Floats bending = hn::Sqrt(splat(3) * hn::Abs(tilt_squared));
  const Floats twist = dot(turn, normal);
  const Floats shear = hn::Sqrt(slip_squared) + hn::Sqrt(hn::Abs(twist * twist * polar));
  const Floats grip = splat(kInternalFriction) * greatest(hn::Neg(opening), splat(0));
  return greatest(greatest((opening + bending) * read(s.per_tension, lane),
                           (bending - opening) * read(s.per_compression, lane)),
                  (shear - grip) * read(s.per_shear, lane));
}

/// Replaces one vector of springs' relative twists with their wrenches on the first node.
HWY_INLINE void respond(SpringBlock& s, int lane, size_t first, Screw* staged, Strain& strain,
                        uint32_t* broken) {
  const Floats zero = splat(0), calm_squared = read(s.calm_squared, lane);
  const auto [shift, turn] = load_screws(staged);
  const Vectors center = read(s.center, lane);
  Vectors stretch = shift + cross(turn, center), rock = times(s.rocking, lane, turn);

  // At least the sum of the squares of opening, slip, bending and twist.
  const Floats stretch_squared = dot(stretch, stretch) + splat(3) * hn::Abs(dot(turn, rock));
  const Mask notable = stretch_squared > calm_squared;
  if (!hn::AllFalse(kFloats, notable)) {
    const Vectors normal = read(s.normal, lane);
    const Floats opening = dot(stretch, normal);
    const Vectors slip = stretch - normal * opening;
    const Floats slip_squared = dot(slip, slip);

    Mask cracked = calm_squared < zero;
    if (const Mask strained = hn::AndNot(cracked, notable); !hn::AllFalse(kFloats, strained)) {
      const Floats burden =
          hn::IfThenElseZero(strained, load_on(s, lane, normal, opening, slip_squared, turn));
      const Mask breaks = burden > splat(1);
      store(greatest(burden, read(s.peak, lane)), &s.peak[lane]);
      strain.calm = false;
      strain.breaks += list(breaks, first, broken + strain.breaks);
      store(hn::IfThenElse(breaks, splat(-1), calm_squared), &s.calm_squared[lane]);
      cracked = hn::Or(cracked, breaks);
    }
    // A crack still pushes, until its faces have slid off each other.
    const Mask parted = hn::And(cracked, slip_squared > read(s.area, lane));
    store(hn::IfThenZeroElse(parted, read(s.stiffness, lane)), &s.stiffness[lane]);
    stretch = select(cracked, normal * least(opening, zero), stretch);
    rock = select(cracked, {zero, zero, zero}, rock);
  }
  const Floats stiffness = read(s.stiffness, lane);
  const Vectors force = stretch * stiffness;
  store_screws({force, rock * stiffness + cross(center, force)}, staged);
}

Strain pull(std::span<SpringBlock> springs, const Screw* twists, Screw* wrenches,
            uint32_t* broken) {
  Strain strain;
  alignas(64) Screw staged[kBatch][kMaxLanes];
  for (size_t start = 0; start < springs.size(); start += kBatch) {
    const size_t count = std::min(kBatch, springs.size() - start);
    SpringBlock* blocks = &springs[start];
    for (size_t i = 0; i < count; ++i)
      for (int lane = 0; lane < kMaxLanes; ++lane)
        subtract(twists[blocks[i].second[lane]], twists[blocks[i].first[lane]], staged[i][lane]);
    for (size_t i = 0; i < count; ++i)
      for (int lane = 0; lane < kMaxLanes; lane += kLanes)
        respond(blocks[i], lane, (start + i) * kMaxLanes + lane, &staged[i][lane], strain, broken);
    // One spring after another, so the sums have the same order at every width. Neighbours in a
    // block share a node, and would wait on each other.
    for (int lane = 0; lane < kMaxLanes; ++lane)
      for (size_t i = 0; i < count; ++i)
        transfer(staged[i][lane], wrenches[blocks[i].first[lane]],
                 wrenches[blocks[i].second[lane]]);
  }
  return strain;
}

void kick(std::span<NodeBlock> nodes, Screw* wrenches, float dt) {
  for (size_t block = 0; block < nodes.size(); ++block)
    for (int lane = 0; lane < kMaxLanes; lane += kLanes) {
      NodeBlock& n = nodes[block];
      const auto [force, moment] = load_screws(wrenches + block * kMaxLanes + lane);
      const Vectors torque = moment - cross(read(n.center, lane), force);
      write(read(n.velocity, lane) + force * (read(n.inverse_mass, lane) * splat(dt)), n.velocity,
            lane);
      write(read(n.spin, lane) + times(n.inverse_inertia, lane, torque) * splat(dt), n.spin, lane);
    }
  std::fill_n(wrenches, nodes.size() * kMaxLanes, Screw{});
}

uint32_t drift(std::span<NodeBlock> nodes, Screw* twists, float dt, float look_ahead,
               uint32_t* stirred) {
  uint32_t count = 0;
  for (size_t block = 0; block < nodes.size(); ++block)
    for (int lane = 0; lane < kMaxLanes; lane += kLanes) {
      NodeBlock& n = nodes[block];
      const size_t first = block * kMaxLanes + lane;
      const Vectors velocity = read(n.velocity, lane), spin = read(n.spin, lane);
      Vectors shift = read(n.shift, lane) + velocity * splat(dt);
      Vectors turn = read(n.turn, lane) + spin * splat(dt);
      write(shift, n.shift, lane);
      write(turn, n.turn, lane);

      shift = shift + velocity * splat(look_ahead);
      turn = turn + spin * splat(look_ahead);
      store_screws({shift - cross(turn, read(n.center, lane)), turn}, twists + first);

      const Floats moved = dot(shift, shift) + dot(turn, turn) * read(n.radius_squared, lane);
      const Floats stir = read(n.stir_squared, lane);
      count += list(hn::And(stir > splat(0), moved > stir), first, stirred + count);
    }
  return count;
}

}  // namespace rubble::breaking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rubble::breaking {

Kernels::Kernels(Simd simd)
    : pull(RUBBLE_KERNEL(simd, pull)),
      kick(RUBBLE_KERNEL(simd, kick)),
      drift(RUBBLE_KERNEL(simd, drift)) {}

}  // namespace rubble::breaking
#endif
