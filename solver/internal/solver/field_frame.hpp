#pragma once

#include <rubble/field.hpp>

namespace rubble::effects {

/// Where a field's velocities take its frame in a step's time.
Transform frame_after(const Field& field, float time);

}  // namespace rubble::effects
