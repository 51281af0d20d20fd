// Floats and vectors in SIMD lanes, for kernels. Compiled once for each instruction set.
#if defined(RUBBLE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUBBLE_LANES_INL
#undef RUBBLE_LANES_INL
#else
#define RUBBLE_LANES_INL
#endif

#include <hwy/highway.h>

#include <bit>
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

HWY_INLINE float least_lane(Floats v) { return hn::GetLane(hn::MinOfLanes(kFloats, v)) + 0.0f; }
HWY_INLINE float greatest_lane(Floats v) { return hn::GetLane(hn::MaxOfLanes(kFloats, v)) + 0.0f; }

/// A bit for each lane, from the lowest.
HWY_INLINE uint32_t bits_of(Mask mask) {
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(kFloats, mask, bytes);
  return bytes[0] | uint32_t(bytes[1]) << 8;
}

/// table[index] for a table of `size` floats, padded.
HWY_INLINE Floats look_up(const float* table, uint32_t size, Ints index) {
  // A few shuffles are quicker than one gather.
  if (kLanes == 1 || size > 4 * kLanes) return hn::GatherIndex(kFloats, table, index);
  const auto lanes = hn::IndicesFromVec(kFloats, hn::And(index, hn::Set(kInts, kLanes - 1)));
  Floats found = hn::TableLookupLanes(load(table), lanes);
  for (uint32_t first = kLanes; first < size; first += kLanes)
    found = hn::IfThenElse(hn::RebindMask(kFloats, index > hn::Set(kInts, int(first) - 1)),
                           hn::TableLookupLanes(load(table + first), lanes), found);
  return found;
}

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

/// Four floats that are side by side in memory, for each lane.
struct Quads {
  Vectors v;
  Floats w;
};

/// Turns `v` by a unit quaternion, or by its inverse.
HWY_INLINE Vectors rotate(const Quads& q, const Vectors& v) { return rotate(q.v, q.w, v); }
HWY_INLINE Vectors unrotate(const Quads& q, const Vectors& v) {
  return rotate(q.v, hn::Neg(q.w), v);
}

/// The quaternion product of a's inverse and b.
HWY_INLINE Quads turn_between(const Quads& a, const Quads& b) {
  return {b.v * a.w - a.v * b.w - cross(a.v, b.v), a.w * b.w + dot(a.v, b.v)};
}

HWY_INLINE const float* floats_at(const void* record) { return static_cast<const float*>(record); }

#if HWY_TARGET == HWY_SCALAR

/// Quad number `quad` of each lane's record.
template <class Record>
HWY_INLINE Quads load_quads(Record* const* records, int quad) {
  const float* from = floats_at(records[0]) + 4 * quad;
  return {{load(from), load(from + 1), load(from + 2)}, load(from + 3)};
}

template <class Record>
HWY_INLINE void store_quads(const Quads& quads, Record* const* records, int quad) {
  float* to = reinterpret_cast<float*>(records[0]) + 4 * quad;
  for (const Floats value : {quads.v.x, quads.v.y, quads.v.z, quads.w}) store(value, to++);
}

#else

// Whole quads are loaded and then transposed, which is several times faster than gathering.

/// Transposes each 4 by 4 block.
HWY_INLINE Quads transposed(Floats a, Floats b, Floats c, Floats d) {
  const Floats ac_low = hn::InterleaveLower(kFloats, a, c),
               ac_high = hn::InterleaveUpper(kFloats, a, c);
  const Floats bd_low = hn::InterleaveLower(kFloats, b, d),
               bd_high = hn::InterleaveUpper(kFloats, b, d);
  return {
      {hn::InterleaveLower(kFloats, ac_low, bd_low), hn::InterleaveUpper(kFloats, ac_low, bd_low),
       hn::InterleaveLower(kFloats, ac_high, bd_high)},
      hn::InterleaveUpper(kFloats, ac_high, bd_high)};
}

/// A quad from every fourth record.
template <class Tag, class Record>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, Record* const* records, int quad) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, floats_at(records[0]) + 4 * quad);
  } else {
    constexpr hn::Half<Tag> kHalf;
    return hn::Combine(tag, load_blocks(kHalf, records + hn::MaxLanes(kHalf), quad),
                       load_blocks(kHalf, records, quad));
  }
}

template <class Tag, class Record>
HWY_INLINE void store_blocks(Tag tag, hn::Vec<Tag> blocks, Record* const* records, int quad) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    hn::StoreU(blocks, tag, reinterpret_cast<float*>(records[0]) + 4 * quad);
  } else {
    constexpr hn::Half<Tag> kHalf;
    store_blocks(kHalf, hn::LowerHalf(kHalf, blocks), records, quad);
    store_blocks(kHalf, hn::UpperHalf(kHalf, blocks), records + hn::MaxLanes(kHalf), quad);
  }
}

template <class Record>
HWY_INLINE Quads load_quads(Record* const* records, int quad) {
  return transposed(load_blocks(kFloats, records, quad), load_blocks(kFloats, records + 1, quad),
                    load_blocks(kFloats, records + 2, quad),
                    load_blocks(kFloats, records + 3, quad));
}

template <class Record>
HWY_INLINE void store_quads(const Quads& quads, Record* const* records, int quad) {
  const Quads rows = transposed(quads.v.x, quads.v.y, quads.v.z, quads.w);
  store_blocks(kFloats, rows.v.x, records, quad);
  store_blocks(kFloats, rows.v.y, records + 1, quad);
  store_blocks(kFloats, rows.v.z, records + 2, quad);
  store_blocks(kFloats, rows.w, records + 3, quad);
}

#endif

}  // namespace rubble::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
