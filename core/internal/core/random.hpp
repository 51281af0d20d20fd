#pragma once

#include <cstdint>
#include <rubble/math.hpp>

namespace rubble {

/// Seeded numbers that are the same everywhere, unlike the standard distributions'. The generator
/// is SplitMix64 (Steele, Lea and Flood, 2014).
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  /// In [0, 1).
  double unit() { return double(bits() >> 11) * 0x1p-53; }
  double between(double low, double high) { return low + (high - low) * unit(); }
  uint32_t below(uint32_t count) { return uint32_t((bits() >> 32) * count >> 32); }

  /// In the cube from -1 to 1.
  Vec3 in_cube() { return Vec3(Vec3d{between(-1, 1), between(-1, 1), between(-1, 1)}); }
  Vec3 direction() {
    for (;;) {
      const Vec3 v = in_cube();
      if (length_squared(v) > 1e-4f && length_squared(v) <= 1) return normalized(v);
    }
  }
  Quat rotation() {
    for (;;) {
      const Vec3 v = in_cube();
      const Quat q{v.x, v.y, v.z, float(between(-1, 1))};
      if (dot(q, q) > 1e-4f && dot(q, q) <= 1) return normalized(q);
    }
  }

 private:
  uint64_t state_;
};

}  // namespace rubble
