#pragma once

#include <algorithm>
#include <optional>
#include <rubble/math.hpp>

namespace rubble::collision {

/// A box that moves in a straight line. A ray's has no size.
struct SweptBox {
  Bounds start;
  Vec3 travel;

  Bounds bounds() const {
    return {min(start.low, start.low + travel), max(start.high, start.high + travel)};
  }

  /// The share of its travel at which it first overlaps `box`, if it does.
  std::optional<float> entry(const Bounds& box) const {
    if (!bounds().overlaps(box)) return std::nullopt;
    float enter = 0, leave = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (travel[axis] == 0) continue;
      const float a = (box.low[axis] - start.high[axis]) / travel[axis],
                  b = (box.high[axis] - start.low[axis]) / travel[axis];
      enter = std::max(enter, std::min(a, b));
      leave = std::min(leave, std::max(a, b));
    }
    return enter <= leave * kRounding ? std::optional(enter) : std::nullopt;
  }

  /// Covers the error of the divisions, so that a box with no thickness is not missed.
  static constexpr float kRounding = 1.000001f;
};

}  // namespace rubble::collision
