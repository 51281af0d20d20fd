// All the parts of a SceneWorld.
#pragma once

#include "scene/lane.hpp"
#include "scene/view.hpp"

namespace rubble::scene {

struct Bridge {
  /// A moment on the game's side.
  struct Mark {
    double clock = 0;  ///< In steps.
    uint64_t jobs = 0;
  };

  std::unique_ptr<Lane> lane;
  View view;
  uint64_t& serial;  ///< Of the scene's last proxy.
  std::vector<Command> commands{};
  uint64_t steps = 0;    ///< That have been sent.
  double dropped = 0;    ///< s
  Mark now{}, before{};  ///< The starts of this frame and the last.
};

}  // namespace rubble::scene
