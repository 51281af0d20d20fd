// A scene's destructibles, joined where they are bonded together.
#pragma once

#include <span>

#include "runtime/roster.hpp"
#include "scene_file.hpp"

namespace rubble::baking {

/// `assets` has a collection for each of the scene's destructibles. The roster is in their order.
Result<recording::Roster> add_destructibles(const SceneFile& scene,
                                            std::span<const Collection> assets, World& world);

}  // namespace rubble::baking
