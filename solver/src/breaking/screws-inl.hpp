// Moves screws into and out of SIMD lanes. Compiled once for each instruction set.
#if defined(RUBBLE_SCREWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUBBLE_SCREWS_INL
#undef RUBBLE_SCREWS_INL
#else
#define RUBBLE_SCREWS_INL
#endif

#include "breaking/kernels.hpp"
#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rubble::breaking::HWY_NAMESPACE {

using namespace lanes::HWY_NAMESPACE;

struct Screws {
  Vectors linear, angular;
};

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Screws load_screws(const Screw* from) {
  const auto& v = from->values;
  return {splat(Vec3{v[0], v[1], v[2]}), splat(Vec3{v[4], v[5], v[6]})};
}
HWY_INLINE void store_screws(const Screws& s, Screw* to) {
  to->values = {s.linear.x.raw,  s.linear.y.raw,  s.linear.z.raw,  0,
                s.angular.x.raw, s.angular.y.raw, s.angular.z.raw, 0};
}

#else

/// Transposes each 4 × 4 block of floats in four vectors.
HWY_INLINE std::array<Floats, 4> transpose(Floats a, Floats b, Floats c, Floats d) {
  const Floats ac_low = hn::InterleaveLower(kFloats, a, c),
               ac_high = hn::InterleaveUpper(kFloats, a, c);
  const Floats bd_low = hn::InterleaveLower(kFloats, b, d),
               bd_high = hn::InterleaveUpper(kFloats, b, d);
  return {hn::InterleaveLower(kFloats, ac_low, bd_low),
          hn::InterleaveUpper(kFloats, ac_low, bd_low),
          hn::InterleaveLower(kFloats, ac_high, bd_high),
          hn::InterleaveUpper(kFloats, ac_high, bd_high)};
}

/// One half of every fourth screw, side by side.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_halves(Tag tag, const Screw* from, int half) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::Load(tag, &from->values[4 * half]);
  } else {
    const hn::Half<Tag> narrow;
    return hn::Combine(tag, load_halves(narrow, from + hn::MaxLanes(narrow), half),
                       load_halves(narrow, from, half));
  }
}
template <class Tag>
HWY_INLINE void store_halves(Tag tag, hn::Vec<Tag> halves, Screw* to, int half) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    hn::Store(halves, tag, &to->values[4 * half]);
  } else {
    const hn::Half<Tag> narrow;
    store_halves(narrow, hn::LowerHalf(narrow, halves), to, half);
    store_halves(narrow, hn::UpperHalf(narrow, halves), to + hn::MaxLanes(narrow), half);
  }
}

HWY_INLINE Screws load_screws(const Screw* from) {
  const auto load_half = [&](int half) HWY_ATTR {
    const auto rows =
        transpose(load_halves(kFloats, from, half), load_halves(kFloats, from + 1, half),
                  load_halves(kFloats, from + 2, half), load_halves(kFloats, from + 3, half));
    return Vectors{rows[0], rows[1], rows[2]};
  };
  return {load_half(0), load_half(1)};
}
HWY_INLINE void store_screws(const Screws& s, Screw* to) {
  for (int half = 0; half < 2; ++half) {
    const Vectors& v = half == 0 ? s.linear : s.angular;
    const auto rows = transpose(v.x, v.y, v.z, splat(0));
    for (int i = 0; i < 4; ++i) store_halves(kFloats, rows[i], to + i, half);
  }
}

#endif

constexpr hn::CappedTag<float, 8> kScrew;
constexpr size_t kScrewLanes = hn::MaxLanes(kScrew);

HWY_INLINE void subtract(const Screw& a, const Screw& b, Screw& difference) {
  for (size_t i = 0; i < 8; i += kScrewLanes)
    hn::Store(hn::Load(kScrew, &a.values[i]) - hn::Load(kScrew, &b.values[i]), kScrew,
              &difference.values[i]);
}
HWY_INLINE void transfer(const Screw& amount, Screw& to, Screw& from) {
  for (size_t i = 0; i < 8; i += kScrewLanes) {
    const auto part = hn::Load(kScrew, &amount.values[i]);
    hn::Store(hn::Load(kScrew, &to.values[i]) + part, kScrew, &to.values[i]);
    hn::Store(hn::Load(kScrew, &from.values[i]) - part, kScrew, &from.values[i]);
  }
}

}  // namespace rubble::breaking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
