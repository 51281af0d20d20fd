#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <rubble/math.hpp>
#include <span>

namespace rubble::collision {

inline constexpr uint32_t kMaxContactPoints = 4;

struct ContactPoint {
  Vec3 position;     ///< On the second shape.
  float separation;  ///< Along the normal; negative where the shapes overlap.
};

/// Where two shapes touch, or soon may, in the first one's frame.
struct Manifold {
  Vec3 normal;    ///< From the first shape to the second.
  float gap = 0;  ///< Between the shapes along the normal: never more than their distance.
  uint32_t count = 0;
  std::array<ContactPoint, kMaxContactPoints> points;

  std::span<ContactPoint> touching() { return {points.data(), count}; }
  std::span<const ContactPoint> touching() const { return {points.data(), count}; }

  static Manifold apart(Vec3 normal, float gap) { return {normal, gap, 0}; }
  static Manifold at(Vec3 position, Vec3 normal, float gap) {
    return {normal, gap, 1, {{{position, gap}}}};
  }
};

/// How far apart two shapes may be and still need contact points.
struct Reach {
  float margin = 0;
  Vec3 travel;          ///< Of the second shape during the step, in the first one's frame.
  float tolerance = 0;  ///< Distances that differ by less than this are not worth telling apart.

  float along(Vec3 normal) const { return margin + std::max(0.0f, -dot(normal, travel)); }
};

/// Storage that is written before it is read, so not worth zeroing for each pair of shapes.
template <class T, size_t N>
union Uninitialized {
  Uninitialized() {}
  T items[N];
};

/// Keeps the deepest of some candidates, and up to three more that are low and far apart.
void choose_points(std::span<const ContactPoint> candidates, float tolerance, Manifold& manifold);

}  // namespace rubble::collision
