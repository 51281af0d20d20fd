#pragma once

#include <rubble/math.hpp>

namespace rubble {

/// The rotation by a rotation vector, without trigonometry: a short series for an eighth of the
/// angle, doubled three times.
inline Quat rotation_by(Vec3 turn) {
  const Vec3 half_angle = turn * (1.0f / 16);
  const Vec3 tangent = half_angle * (1 + length_squared(half_angle) * (1.0f / 3));
  Quat q = normalized(Quat{tangent.x, tangent.y, tangent.z, 1});
  for (int i = 0; i < 3; ++i) q = {2 * q.w * q.x, 2 * q.w * q.y, 2 * q.w * q.z, 2 * q.w * q.w - 1};
  return q;
}

}  // namespace rubble
