#include "fields/region.hpp"

#include <algorithm>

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

bool may_reach(const Region& region, Vec3 center, float radius) {
  return distance_outside(region, to_local(region), center) <= radius;
}

}  // namespace rubble
