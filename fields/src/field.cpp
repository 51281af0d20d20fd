#include <cmath>
#include <rubble/field.hpp>

#include "core/limits.hpp"

namespace rubble {
namespace {

bool is_size(float size) { return size > 0 && size <= kLargest; }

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

Result<void> validate(const Effect& effect) {
  if (const auto* force = std::get_if<Force>(&effect); force && !is_finite(force->value))
    return Error{"the force must be finite"};
  if (const auto* push = std::get_if<Acceleration>(&effect); push && !in_range(push->value))
    return Error{"the acceleration must be finite and under 1e9"};
  if (const auto* sleep = std::get_if<Sleep>(&effect);
      sleep && !(sleep->speed >= 0 && sleep->speed <= kLargest))
    return Error{"the speed below which bodies sleep must be from 0 to 1e9"};
  return {};
}

}  // namespace

Result<void> validate(const Field& field) {
  if (!std::isfinite(field.start)) return Error{"the field's start must be finite"};
  if (!(field.end >= field.start)) return Error{"the field must not end before it starts"};
  if (auto valid = validate(field.region); !valid) return valid;
  return validate(field.effect);
}

}  // namespace rubble
