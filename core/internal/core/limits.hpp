// What numbers a simulation accepts.
#pragma once

#include <rubble/math.hpp>

namespace rubble {

/// Of any coordinate, speed or acceleration: products of a few stay within a float.
inline constexpr float kLargest = 1e9f;

inline bool in_range(Vec3 v) {
  return std::abs(v.x) <= kLargest && std::abs(v.y) <= kLargest && std::abs(v.z) <= kLargest;
}

/// Whether it can be normalised.
inline bool is_rotation(Quat q) { return std::isnormal(dot(q, q)); }

}  // namespace rubble
