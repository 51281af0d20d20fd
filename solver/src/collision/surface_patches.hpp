// Merges a shape's touches on many triangles into a few manifolds.
#pragma once

#include <span>

#include "collision/geometry.hpp"
#include "collision/manifold.hpp"

namespace rubble::collision {

inline constexpr uint32_t kMaxPatches = 12;
/// Two unit normals that are nearer than this are alike: about three degrees.
inline constexpr float kAlike = 0.05f;

struct Touch {
  Vec3 normal;
  ContactPoint point;
  float time = 0;  ///< The share of the travel at which it was found.
};

struct Patches {
  uint32_t count = 0;
  std::array<Manifold, kMaxPatches> manifolds;

  std::span<const Manifold> all() const { return {manifolds.data(), count}; }
};

/// The reach's margin without what it allows for turning.
inline float resting_margin(const Reach& reach) { return 10 * reach.tolerance; }

/// Adds at most `most` manifolds, nearest first, which between them stand for every touch.
void add_patches(std::span<const Touch> touches, const Geometry& shape, const Reach& reach,
                 uint32_t most, Patches& patches);

}  // namespace rubble::collision
