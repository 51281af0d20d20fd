#include <cmath>
#include <rubble/field.hpp>

#include "core/limits.hpp"

namespace rubble {
namespace {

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
