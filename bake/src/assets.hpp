#pragma once

#include <rubble/bake.hpp>
#include <rubble/collection.hpp>
#include <vector>

#include "scene_file.hpp"

namespace rubble::baking {

/// The collection of each of a scene's destructibles, scaled. Equal ones share their data.
Result<std::vector<Collection>> load_assets(const SceneFile& scene, const JobContext& context);

}  // namespace rubble::baking
