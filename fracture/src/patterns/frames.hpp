// Directions that suit a solid. A frame is a rotation that takes the mesh's space to its own.
#pragma once

#include "solid/solid.hpp"

namespace rubble::cutting {

/// One whose x is along an axis.
Mat3d frame_along(Vec3d axis);

/// The mesh's own axes, unless the solid lies aslant and its principal axes fit it much better.
Mat3d fitted_frame(const Solid& solid);
/// Likewise, but y stays up.
Mat3d level_frame(const Solid& solid);

/// Of the fitted frame's axes, in the mesh's space.
Vec3d longest_direction(const Solid& solid);
Vec3d thinnest_direction(const Solid& solid);

Vec3d center_of_mass(const Solid& solid);

}  // namespace rubble::cutting
