// The material of cut faces.
#pragma once

#include <rubble/fracture.hpp>

namespace rubble::cutting {

Result<void> validate_interior(const Interior& interior);

/// Adds the material and its texture to a mesh, unless it has them, and returns its index.
uint32_t add_interior(Mesh& mesh, const Interior& interior);

/// Opaque cut faces would show as cracks in whole glass. Unless `interior` says how they look,
/// those of a piece whose surface is mostly see-through take after that surface.
void clear_cracks_in_glass(CollectionData& data, const Interior& interior);

}  // namespace rubble::cutting
