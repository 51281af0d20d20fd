#pragma once

#include <rubble/bake.hpp>

#include "scene_file.hpp"

namespace rubble::baking {

/// Fills in a character's skeleton and clip. The colliders of its changes must be loaded already.
Result<void> load_skeleton(SceneFile::Character& entry, const JobContext& context);

}  // namespace rubble::baking
