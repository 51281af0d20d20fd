// A destructible's `scale`, applied before it is fractured.
#pragma once

#include <rubble/fracture.hpp>

namespace rubble::baking {

/// About the origin. A negative factor mirrors, and the faces stay outwards.
void stretch(Mesh& mesh, Vec3 factors);

/// Moves sites, points, axes and planes with the mesh. Lengths stay as they are.
void stretch(FractureOptions& options, Vec3 factors);

}  // namespace rubble::baking
