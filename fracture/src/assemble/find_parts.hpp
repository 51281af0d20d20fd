#pragma once

#include <rubble/mesh.hpp>

#include "collection/lists.hpp"

namespace rubble::cutting {

/// The triangles of each ready-made piece: of each named part if there are several, else of each
/// connected solid. Solids that only touch are apart, and a cavity goes with the solid around it.
Lists find_parts(const Mesh& mesh);

}  // namespace rubble::cutting
