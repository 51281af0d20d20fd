#pragma once

#include <rubble/bake.hpp>
#include <rubble/collection.hpp>
#include <vector>

#include "scene_file.hpp"

namespace rubble::baking {

struct Assets {
  std::vector<Collection> collections;  ///< Of each destructible. Equal ones share their data.
  std::vector<std::string> repairs;     ///< Each once, after the name of its mesh.
};

Result<Assets> load_assets(const SceneFile& scene, const JobContext& context);

}  // namespace rubble::baking
