#include "keyframes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace rubble::baking {
namespace {

using Quatd = std::array<double, 4>;

Quatd halfway(const Quatd& a, const Quatd& b) {
  const Quatd sum{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
  const double size =
      std::sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2] + sum[3] * sum[3]);
  return {sum[0] / size, sum[1] / size, sum[2] / size, sum[3] / size};
}

/// Spherical interpolation by halving the arc: square roots, unlike sines, round alike everywhere.
Quat turned(Quat from, Quat to, double share) {
  if (from == to) return from;
  const double side = dot(from, to) < 0 ? -1 : 1;
  Quatd low{from.x, from.y, from.z, from.w};
  Quatd high{side * to.x, side * to.y, side * to.z, side * to.w};
  for (int bit = 0; bit < 32; ++bit) {
    const bool is_past_middle = share >= 0.5;
    (is_past_middle ? low : high) = halfway(low, high);
    share = 2 * share - is_past_middle;
  }
  return {float(low[0]), float(low[1]), float(low[2]), float(low[3])};
}

}  // namespace

Transform pose_at(std::span<const Keyframe> keyframes, double time) {
  const auto next = std::partition_point(keyframes.begin(), keyframes.end(),
                                         [&](const Keyframe& key) { return key.time <= time; });
  if (next == keyframes.begin()) return next->pose;
  const Keyframe& last = next[-1];
  if (next == keyframes.end()) return last.pose;
  const double share = (time - last.time) / (next->time - last.time);
  const Vec3d from(last.pose.position), to(next->pose.position);
  return {Vec3(from + (to - from) * share), turned(last.pose.rotation, next->pose.rotation, share)};
}

}  // namespace rubble::baking
