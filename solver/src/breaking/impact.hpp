// When an impact happens, and whether it is worth a wave.
#pragma once

#include <optional>

#include "breaking/body.hpp"
#include "breaking/touches.hpp"

namespace rubble::breaking {

struct Impact {
  float time = 0;   ///< From now; s.
  Vec3 point;       ///< In the world, at that time.
  Vec3 normal;      ///< From the target into the striker.
  float speed = 0;  ///< Of approach, along the normal.
};

/// No slower approach can harm this material; m/s.
inline float harmless_speed(const Network& network) { return 0.5f * network.critical_speed; }
/// A striker that breaks in and keeps this speed is on its way through; m/s.
inline float piercing_speed(const Network& network) { return 2 * network.critical_speed; }

/// A press at this speed loads the material to its strength within one wave; m/s.
inline float pressing_speed(const Network& network) {
  return network.critical_speed * std::max(1.0f, network.compression / (8 * network.tension));
}

/// Of the whole contact between a cluster and a striker; N/m.
float contact_stiffness(const Body& target, const Body& striker);

/// What each square metre of flat contact with this normal adds to that; N/m³.
float face_stiffness(const Body& target, const Body& striker, Vec3 normal);

/// The gate: whether the impact's peak stress and peak force could both break a bond of `target`.
bool could_break(const Body& target, const Body& striker, const Impact& impact);

/// The first touch between the times `from` and `until` that closes faster than `least_speed`, if
/// both bodies coast.
std::optional<Impact> find_impact(const Body& target, const Body& striker, float from, float until,
                                  float least_speed, TouchFinder& finder);

}  // namespace rubble::breaking
