// Makes a pair's patch from a manifold.
#pragma once

#include "dynamics/pairs.hpp"

namespace rubble::dynamics {

/// A slower approach is gentle enough for the solver's ordinary passes; m/s. It allows for what
/// gravity adds to a resting body in a step.
inline float landing_speed(float dt) { return 0.4f + 10 * dt; }

/// Impulses are forgotten when the normal turns by more than this, about 35 degrees.
inline constexpr float kSameContactCosine = 0.8f;
/// Points land together if they arrive within this time of each other; s.
inline constexpr float kTogether = 2.5e-4f;
/// The step of the blow, and the next, which starts from its impulses and must take them back.
inline constexpr uint8_t kLandingSteps = 2;

/// Collider b and its motion, as a sees them.
struct Relative {
  Transform pose;
  collision::Frame frame;
  collision::Reach reach;
};

inline Relative relative(const Pair& pair, const Colliders& colliders, float dt) {
  const ColliderState &a = colliders.state[pair.a], &b = colliders.state[pair.b];
  const Quat into_a = inverse(a.rotation);
  const Vec3 offset = b.position - a.position;
  const Transform pose{into_a * offset, into_a * b.rotation};
  const Vec3 velocity = b.velocity - a.velocity - cross(a.angular_velocity, offset);
  const float turn = std::min(length(b.angular_velocity - a.angular_velocity) * dt, 1.0f);
  return {pose,
          collision::Frame::of(pose),
          {pair.margin + turn * b.turning_radius, into_a * velocity * dt, 0.1f * pair.margin}};
}

/// Any unit vector across a unit `normal` (Duff et al., 2017).
inline Vec3 across(Vec3 normal) {
  const float sign = normal.z < 0 ? -1 : 1, scale = -1 / (sign + normal.z);
  return {1 + sign * normal.x * normal.x * scale, sign * normal.x * normal.y * scale,
          -sign * normal.x};
}

/// Hands each old point's impulse to the nearest new point, so that the total is kept however the
/// points come and go. `shift` is from the new centre to the old, in a's frame.
inline void inherit_impulses(const Pair& old_pair, const Patch& old, Vec3 shift, Vec3 normal,
                             uint32_t count, Patch& patch) {
  const Vec3 old_u = old.tangent, old_v = cross(old_pair.normal, old_u);
  const Vec3 new_u = patch.tangent, new_v = cross(normal, new_u);
  for (uint32_t i = 0; i < old_pair.point_count; ++i) {
    const Vec3 offset = shift + old_u * old.u[i] + old_v * old.v[i];
    const float u = dot(offset, new_u), v = dot(offset, new_v);
    uint32_t nearest = 0;
    float least = Bounds::kFar;
    for (uint32_t j = 0; j < count; ++j) {
      const float distance =
          (patch.u[j] - u) * (patch.u[j] - u) + (patch.v[j] - v) * (patch.v[j] - v);
      nearest = distance < least ? j : nearest;
      least = std::min(least, distance);
    }
    patch.impulse[nearest] += old.impulse[i];
  }
  const Vec3 friction = old_u * old.impulse_u + old_v * old.impulse_v;
  patch.impulse_u += dot(friction, new_u);
  patch.impulse_v += dot(friction, new_v);
  patch.twist += old.twist;
  const Vec3 roll = old_u * old.roll_u + old_v * old.roll_v;
  patch.roll_u += dot(roll, new_u);
  patch.roll_v += dot(roll, new_v);
}

/// For a pair that had no points: what its materials make of it.
inline Patch first_patch(const Pair& pair, const Colliders& colliders) {
  const Collider &a = colliders.info[pair.a], &b = colliders.info[pair.b];
  // Of whichever would roll on the other.
  const float radius =
      std::min(pair.row == Pair::Row::Convex ? colliders.state[pair.a].inner_radius : Bounds::kFar,
               colliders.state[pair.b].inner_radius);
  return {.friction = std::sqrt(a.friction * b.friction),
          .restitution = std::max(a.restitution, b.restitution),
          .rolling_arm = std::max(a.rolling_resistance, b.rolling_resistance) * radius};
}

/// Gives `patch` the manifold's points, the materials of `old` and no impulses. Returns its centre.
inline Vec3 lay_patch(const collision::Manifold& manifold, const collision::Frame& b,
                      const Patch& old, Patch& patch) {
  Vec3 center;
  for (const collision::ContactPoint& point : manifold.touching()) center += point.position;
  center = center / float(manifold.count);

  patch = {.center = b.unrotate(center - b.position),
           .friction = old.friction,
           .tangent = across(manifold.normal),
           .restitution = old.restitution,
           .allowance = std::clamp(-manifold.gap, 0.0f, old.allowance),
           .rolling_arm = old.rolling_arm};
  patch.separation.fill(Patch::kAbsent);
  const Vec3 v_direction = cross(manifold.normal, patch.tangent);
  for (uint32_t i = 0; i < manifold.count; ++i) {
    const collision::ContactPoint& point = manifold.points[i];
    patch.u[i] = dot(point.position - center, patch.tangent);
    patch.v[i] = dot(point.position - center, v_direction);
    patch.separation[i] = point.separation + patch.allowance;
  }
  return center;
}

inline bool is_landing(const collision::Manifold& manifold, const collision::Reach& reach,
                       float dt) {
  const float closing = -dot(manifold.normal, reach.travel);
  if (closing < landing_speed(dt) * dt) return false;
  const float level = manifold.gap + closing * (kTogether / dt);
  return std::ranges::count_if(manifold.touching(), [&](const collision::ContactPoint& point) {
           return point.separation <= level;
         }) > 1;
}

/// Notes where the shapes were collided, and what was found.
inline void record(const collision::Manifold& manifold, const Relative& b, Pair& pair) {
  pair.point_count = uint8_t(manifold.count);
  pair.position = b.pose.position;
  pair.rotation = b.pose.rotation;
  pair.normal = manifold.normal;
  pair.gap = manifold.gap;
}

}  // namespace rubble::dynamics
