// No direction is outward for all the faces at a saddle. A fence of close vertices confines the
// trouble that this gives to a speck.
#pragma once

#include <span>

#include "solid/workpiece.hpp"

namespace rubble::cutting {

/// Adds a vertex on each edge that leaves a chosen vertex, at most `radius` from it.
void fence(Workpiece& work, const std::vector<uint8_t>& chosen, double radius);

/// The same for the vertices at some positions.
Mesh fenced(const Mesh& mesh, std::span<const Vec3> positions, double radius);

}  // namespace rubble::cutting
