#pragma once

#include <rubble/math.hpp>

#include "solver/rotation.hpp"

namespace rubble::scene {

/// A share of the way, at an even speed and the shorter way round.
inline Transform blend(const Transform& from, const Transform& to, float share) {
  if (share >= 1) return to;
  const Vec3 position = from.position + (to.position - from.position) * share;
  if (share <= 0 || from.rotation == to.rotation) return {position, from.rotation};
  const Quat a = from.rotation, b = to.rotation;
  const float cosine = dot(a, b);
  if (std::abs(cosine) < 0.995f)
    return {position, normalized(rotation_by(turn_of(b * inverse(a)) * share) * a)};
  // Over so short an arc, the chord is as good.
  const float p = 1 - share, q = cosine < 0 ? -share : share;
  return {position, normalized(Quat{p * a.x + q * b.x, p * a.y + q * b.y, p * a.z + q * b.z,
                                    p * a.w + q * b.w})};
}

}  // namespace rubble::scene
