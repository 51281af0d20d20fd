// A group of a scene's destructibles, as the one destructible that the world gets.
#pragma once

#include <rubble/collection.hpp>
#include <span>
#include <vector>

#include "scene_file.hpp"

namespace rubble::baking {

struct Assembly {
  struct Member {
    Range pieces;
    Transform pose;  ///< In the assembly's frame, which is that of the first member.
  };
  Collection collection;
  DestructibleOptions options;
  std::vector<Member> members;
};

/// `assets` has a collection for each of the scene's destructibles.
Result<Assembly> assemble(const SceneFile::Group& group, const SceneFile& scene,
                          std::span<const Collection> assets);

/// A member's collection, with the pieces that cutting has added to it in the assembly's. `pieces`
/// has the ids there of all of them, old and new, in ascending order.
Result<Collection> grown_member(const Collection& member, const Transform& pose,
                                const Collection& assembly, std::span<const uint32_t> pieces);

}  // namespace rubble::baking
