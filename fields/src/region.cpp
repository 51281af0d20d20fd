#include "fields/region.hpp"

#include <algorithm>

#include "core/limits.hpp"

namespace rubble {
namespace {

/// From a point to the region, in metres; zero or less inside it.
float distance_outside(const Region& region, Quat to_local, Vec3 point) {
  const Vec3 local = to_local * (point - region.pose.position);
  switch (region.kind) {
    case Region::Kind::Box: return length(max(abs(local) - 0.5f * region.size, Vec3{}));
    case Region::Kind::Sphere: return length(local) - region.radius;
    case Region::Kind::HalfSpace: return local.y;
    case Region::Kind::Everywhere: break;
  }
  return 0;
}

Quat to_local(const Region& region) { return inverse(normalized(region.pose.rotation)); }

}  // namespace

void contains(const Region& region, std::span<const Vec3> points, std::span<uint8_t> inside) {
  const Quat rotation = to_local(region);
  std::ranges::transform(points, inside.begin(), [&](Vec3 point) {
    return uint8_t(distance_outside(region, rotation, point) <= 0);
  });
}

bool crosses(const Region& region, Vec3 from, Vec3 to) {
  if (may_reach(region, from, 0) || may_reach(region, to, 0)) return true;
  const Quat rotation = to_local(region);
  const Vec3 start = rotation * (from - region.pose.position), travel = rotation * (to - from);
  if (region.kind == Region::Kind::HalfSpace || length_squared(travel) == 0) return false;
  if (region.kind == Region::Kind::Sphere) {
    const float nearest = std::clamp(-dot(start, travel) / length_squared(travel), 0.0f, 1.0f);
    return length(start + travel * nearest) <= region.radius;
  }
  float enter = 0, leave = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const float low = -region.size[axis] / 2 - start[axis],
                high = region.size[axis] / 2 - start[axis];
    if (travel[axis] == 0) {
      if (low > 0 || high < 0) return false;
      continue;
    }
    enter = std::max(enter, std::min(low / travel[axis], high / travel[axis]));
    leave = std::min(leave, std::max(low / travel[axis], high / travel[axis]));
  }
  return enter <= leave;
}

bool may_reach(const Region& region, Vec3 center, float radius) {
  return distance_outside(region, to_local(region), center) <= radius;
}

float depth_in(const Region& region, Vec3 point) {
  const Quat rotation = inverse(region.pose.rotation);
  if (region.kind != Region::Kind::Box) return -distance_outside(region, rotation, point);
  const Vec3 depths = 0.5f * region.size - abs(rotation * (point - region.pose.position));
  return std::min({depths.x, depths.y, depths.z});
}

Bounds bounds_around(const Region& region) {
  const Vec3 center = region.pose.position;
  const Mat3 axes = to_matrix(normalized(region.pose.rotation));
  if (region.kind == Region::Kind::Sphere) return Bounds{center, center}.grown(region.radius);
  if (region.kind == Region::Kind::Box) {
    const Vec3 half = Mat3{abs(axes.x), abs(axes.y), abs(axes.z)} * (0.5f * region.size);
    return {center - half, center + half};
  }
  Bounds bounds = Bounds{{}, {}}.grown(1000 * kLargest);
  if (region.kind == Region::Kind::HalfSpace)
    for (int axis = 0; axis < 3; ++axis)
      if (axes.y[(axis + 1) % 3] == 0 && axes.y[(axis + 2) % 3] == 0)
        (axes.y[axis] > 0 ? bounds.high : bounds.low)[axis] = center[axis];
  return bounds;
}

}  // namespace rubble
