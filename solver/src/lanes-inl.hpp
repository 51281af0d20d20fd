// Floats and vectors in SIMD lanes, for kernels. Compiled once for each instruction set.
#if defined(RUBBLE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUBBLE_LANES_INL
#undef RUBBLE_LANES_INL
#else
#define RUBBLE_LANES_INL
#endif

#include <hwy/highway.h>

#include <rubble/math.hpp>

HWY_BEFORE_NAMESPACE();
namespace rubble::lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr int kLanes = int(hn::MaxLanes(kFloats));

using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Mask = hn::Mask<decltype(kFloats)>;

HWY_INLINE Floats splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, kFloats, to); }

// Min and Max treat zeros of opposite sign differently from one instruction set to the next.
HWY_INLINE Floats least(Floats a, Floats b) { return hn::IfThenElse(a < b, a, b); }
HWY_INLINE Floats greatest(Floats a, Floats b) { return hn::IfThenElse(a > b, a, b); }

struct Vectors {
  Floats x, y, z;
};

HWY_INLINE Vectors splat(Vec3 v) { return {splat(v.x), splat(v.y), splat(v.z)}; }
HWY_INLINE Vectors operator+(const Vectors& a, const Vectors& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Vectors operator-(const Vectors& a, const Vectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Vectors operator*(const Vectors& a, Floats s) { return {a.x * s, a.y * s, a.z * s}; }
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Vectors cross(const Vectors& a, const Vectors& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Vectors select(Mask mask, const Vectors& yes, const Vectors& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

/// Turns `v` by the unit quaternion (axis, w).
HWY_INLINE Vectors rotate(const Vectors& axis, Floats w, const Vectors& v) {
  const Vectors half = cross(axis, v), twice = half + half;
  return v + twice * w + cross(axis, twice);
}

}  // namespace rubble::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
