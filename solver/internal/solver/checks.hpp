// What a World checks of its input that needs no world: so no handle, and nothing that is built.
#pragma once

#include <rubble/collection.hpp>
#include <rubble/destructible.hpp>
#include <rubble/joint.hpp>
#include <rubble/world_options.hpp>
#include <span>

namespace rubble::checks {

Result<void> of(const WorldOptions& options);
Result<void> of(const BodyOptions& options);
Result<void> of(const Collection& collection, const DestructibleOptions& options);
Result<void> of(const Damage& damage);
Result<void> of(const JointOptions& options);
Result<void> of(const Transform& pose);
Result<void> of_velocities(Vec3 linear, Vec3 angular);
Result<void> of_step(float dt);
/// That the index of a piece or a bond, as `kind` says, is below `count`.
Result<void> of_index(const char* kind, uint32_t index, size_t count);
Result<void> of_indices(const char* kind, std::span<const uint32_t> indices, size_t count);

}  // namespace rubble::checks
