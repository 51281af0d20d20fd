#include <rubble/region.hpp>

#include "core/limits.hpp"

namespace rubble {
namespace {

bool is_size(float size) { return size > 0 && size <= kLargest; }

}  // namespace

Result<void> validate(const Region& region) {
  if (!in_range(region.pose.position))
    return Error{"the region's position must be finite and under 1e9"};
  if (!is_rotation(region.pose.rotation))
    return Error{"the region's rotation must be finite and not zero"};
  if (region.kind == Region::Kind::Box &&
      !(is_size(region.size.x) && is_size(region.size.y) && is_size(region.size.z)))
    return Error{"the region's size must be positive and under 1e9"};
  if (region.kind == Region::Kind::Sphere && !is_size(region.radius))
    return Error{"the region's radius must be positive and under 1e9"};
  return {};
}

}  // namespace rubble
