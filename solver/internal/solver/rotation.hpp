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

/// The rotation vector of the shorter way round, without trigonometry: the angle is halved until a
/// short series is exact.
inline Vec3 turn_of(Quat q) {
  constexpr int kHalvings = 4;
  if (q.w < 0) q = {-q.x, -q.y, -q.z, -q.w};
  for (int i = 0; i < kHalvings; ++i) q = normalized(Quat{q.x, q.y, q.z, q.w + 1});
  const Vec3 tangent = Vec3{q.x, q.y, q.z} / q.w;
  const float square = length_squared(tangent);
  return tangent * ((2 << kHalvings) * (1 - square * (1.0f / 3 - square / 5)));
}

}  // namespace rubble
