#pragma once

#include <rubble/mesh.hpp>

namespace rubble::baking {

/// What is drawn for a wheel: a tyre about the x axis, with spokes that show it turning.
Mesh wheel_mesh(float radius);

}  // namespace rubble::baking
