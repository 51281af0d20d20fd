#include "solver/checks.hpp"

#include "clusters/validate.hpp"
#include "joints/validate.hpp"
#include "placement.hpp"

namespace rubble::checks {

Result<void> of(const WorldOptions& options) { return validate_options(options); }

Result<void> of(const BodyOptions& options) {
  if (auto valid = validate(options.shape); !valid) return valid;
  if (auto valid = validate_placement(options); !valid) return valid;
  if (options.sensor && options.motion == Motion::Dynamic)
    return Error{"a sensor cannot be dynamic"};
  return {};
}

Result<void> of(const Collection& collection, const DestructibleOptions& options) {
  if (auto valid = validate_placement(options); !valid) return valid;
  return clusters::validate(collection, options);
}

Result<void> of(const Damage& damage) {
  if (!in_range(damage.position) || !in_range(damage.path))
    return Error{"a damage's position and path must be finite and under 1e9"};
  if (!(damage.radius >= 0 && damage.radius <= kLargest))
    return Error{"a damage's radius must be from 0 to 1e9"};
  if (!(damage.amount >= 0)) return Error{"a damage's amount must be 0 or more"};
  return {};
}

Result<void> of(const JointOptions& options) { return joints::validate(options); }
Result<void> of(const Transform& pose) { return validate_pose(pose); }
Result<void> of_velocities(Vec3 linear, Vec3 angular) {
  return validate_velocities(linear, angular);
}

Result<void> of_step(float dt) {
  if (dt >= 1e-6f && dt <= 10) return {};
  return Error{"a step must last from a microsecond to 10 seconds"};
}

Result<void> of_index(const char* kind, uint32_t index, size_t count) {
  if (index < count) return {};
  return Error{std::string("no ") + kind + " " + std::to_string(index) + ": there are " +
               std::to_string(count)};
}

Result<void> of_indices(const char* kind, std::span<const uint32_t> indices, size_t count) {
  for (const uint32_t index : indices)
    if (index >= count) return of_index(kind, index, count);
  return {};
}

}  // namespace rubble::checks
