// When an impact happens, and whether it is worth a wave.
#pragma once

#include <optional>

#include "breaking/body.hpp"
#include "breaking/touches.hpp"

namespace rubble::breaking {

struct Impact {
  float time = 0;                    ///< From now; s.
  Vec3 point;                        ///< In the world, at that time.
  Vec3 normal;                       ///< From the target into the striker.
  float speed = 0;                   ///< Of approach, along the normal.
  std::array<uint32_t, 2> pieces{};  ///< That touch: the target's and the striker's.

  /// With the striker as its target.
  Impact reversed() const { return {time, point, -normal, speed, {pieces[1], pieces[0]}}; }
};

/// As a share of the speed at which a stopped face feels its strength.
inline constexpr float kHarmless = 0.5f;
/// No slower approach can do any harm; m/s.
inline float harmless_speed(const Limits& limits) { return kHarmless * limits.speed; }
/// A striker that breaks in and keeps this speed is on its way through; m/s.
inline float piercing_speed(const Network& network) { return 2 * network.limits.speed; }

/// A real hole is chipped to fit what makes it, whereas this one is only as fine as the pieces. So
/// a passing striker clears those that reach no further than this into its way; m.
float passing_slack(const Body& target, const Body& striker);

/// Of the whole contact between a cluster and a striker, where these pieces of theirs meet; N/m.
float contact_stiffness(const Body& target, const Body& striker, std::array<uint32_t, 2> pieces);

/// What the touch's flat area adds to that; N/m.
float face_stiffness(const Body& target, const Body& striker, const Touch& touch);

/// The gate: whether the impact's peak stress and peak force could both reach the target's limits.
bool could_break(const Body& target, const Limits& limits, const Body& striker,
                 const Impact& impact);

/// The first touch between the times `from` and `until` that closes faster than `least_speed`, if
/// both bodies coast.
std::optional<Impact> find_impact(const Body& target, const Body& striker, float from, float until,
                                  float least_speed, TouchFinder& finder);

}  // namespace rubble::breaking
