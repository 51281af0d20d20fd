#pragma once

#include <rubble/math.hpp>
#include <span>

namespace rubble::cutting {

/// A short vector whose dot product with each unit normal is about 1 or more; zero if there is
/// none, as at a saddle. It is never longer than 4.
Vec3d outward_of(std::span<const Vec3d> normals);

}  // namespace rubble::cutting
