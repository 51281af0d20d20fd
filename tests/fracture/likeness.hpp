// Whether a collection looks like the mesh that it came from.
#pragma once

#include <rubble/collection.hpp>

namespace rubble::test {

/// The share of the mesh's visible surface that is within `tolerance` diagonals of a piece's outer
/// surface. What lies inside a solid, and shows only through a hole in it, is not counted.
double likeness(const Mesh& mesh, const Collection& collection, double tolerance);

}  // namespace rubble::test
