#pragma once

#include <rubble/joint.hpp>
#include <rubble/result.hpp>

namespace rubble::joints {

/// All but whether its handles are stale.
Result<void> validate(const JointOptions& options);
Result<void> validate(const Motor& motor, const JointType& type);

}  // namespace rubble::joints
