#pragma once

#include "solid/surface.hpp"

namespace rubble::cutting {

/// A short vector whose dot product with each unit normal is about 1 or more; zero if there is
/// none, as at a saddle. It is never longer than 4.
Vec3d outward_of(std::span<const Vec3d> normals);

/// That of each vertex's faces. The normals of triangles lower than `least_height` are not trusted.
std::vector<Vec3d> outward_at_vertices(const Surface& surface, double least_height);

}  // namespace rubble::cutting
