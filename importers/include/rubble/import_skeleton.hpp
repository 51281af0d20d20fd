#pragma once

#include <rubble/import.hpp>
#include <rubble/skeleton.hpp>

namespace rubble {

/// Reads the bones and clips of a glTF, GLB, FBX or DAE file. Colliders are fitted to the meshes
/// that the bones move, of which `only` and `skip` choose, or with none, to the bones.
Result<Skeleton> import_skeleton(const std::filesystem::path& path,
                                 const ImportOptions& options = {});

}  // namespace rubble
