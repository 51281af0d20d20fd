// What the readers of scenes fill in when a skeleton is wanted.
#pragma once

#include <rubble/import.hpp>
#include <set>
#include <vector>

#include "draft.hpp"

namespace rubble::importing {

struct DraftRig {
  Skeleton skeleton;          ///< Every node of the file is a bone.
  std::set<uint32_t> joints;  ///< Those that a skin names.
  /// For each of the draft's vertices, the bone that moves it most.
  std::vector<uint32_t> movers;

  uint32_t add_bone(std::string name, int32_t parent, const Affine& local = {});
};

/// Keeps the nodes that matter, and fits their colliders.
Skeleton finish_skeleton(Draft& draft, const ImportOptions& options);

}  // namespace rubble::importing
