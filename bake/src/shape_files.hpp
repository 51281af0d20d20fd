#pragma once

#include <rubble/bake.hpp>

#include "scene_file.hpp"

namespace rubble::baking {

/// Fills in the shapes and skeletons that come from files, and repairs the meshes of dynamic
/// bodies. Each mesh file is read once, and bodies with equal meshes share one.
Result<void> load_shapes(SceneFile& scene, const JobContext& context);

}  // namespace rubble::baking
