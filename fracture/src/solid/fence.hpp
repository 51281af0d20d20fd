#pragma once

#include <rubble/mesh.hpp>
#include <span>

namespace rubble::cutting {

/// The same surface, with a new vertex on each edge that leaves one of some positions, at most
/// `radius` from it.
Mesh fenced(const Mesh& mesh, std::span<const Vec3> positions, double radius);

}  // namespace rubble::cutting
