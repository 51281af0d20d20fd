#pragma once

#include <rubble/skeleton.hpp>

namespace rubble::rigging {

/// Their parents and their places at rest.
Result<void> validate_tree(const Skeleton& skeleton);
Result<void> validate(const Clip& clip, size_t bone_count);

}  // namespace rubble::rigging
