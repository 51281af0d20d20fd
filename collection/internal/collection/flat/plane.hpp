// Exact geometry in a cut face.
#pragma once

#include <cstdint>

namespace rubble::cutting {

/// Coordinates are within ±2^29, so that no product below overflows.
struct PlanePoint {
  int64_t x = 0, y = 0;
  friend bool operator==(const PlanePoint&, const PlanePoint&) = default;
};

/// Twice the area of a triangle; positive if it is anticlockwise.
inline int64_t turn(PlanePoint a, PlanePoint b, PlanePoint c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

inline int64_t distance_squared(PlanePoint a, PlanePoint b) {
  return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
}

/// A corner in a linked ring, which has the inside on its left.
struct RingNode {
  PlanePoint point;
  uint32_t corner;  ///< What triangles call it.
  uint32_t previous, next;
};

}  // namespace rubble::cutting
