#pragma once

#include <rubble/value.hpp>

namespace rubble {

/// Value noise: random vectors at the corners of a lattice in space and time, blended smoothly.
Vec3 noise_at(const values::Noise& noise, Vec3 point, double time);

}  // namespace rubble
