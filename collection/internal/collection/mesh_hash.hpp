#pragma once

#include <cstdint>
#include <rubble/mesh.hpp>

namespace rubble {

/// Covers everything in the mesh, materials, textures and names included.
uint64_t hash_of(const Mesh& mesh, uint64_t seed);

}  // namespace rubble
