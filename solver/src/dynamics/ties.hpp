// What the rigid solver knows of joints.
#pragma once

#include <algorithm>
#include <vector>

#include "joints/linkage.hpp"

namespace rubble::dynamics {

struct Ties {
  /// Two bodies that sleep and wake together. Either may be kNone, for the world.
  struct Tie {
    uint32_t a, b;
    bool running;  ///< A motor keeps them awake.
  };
  /// A destructible and its piece, or kNone and an ordinary body.
  using Thing = std::pair<uint32_t, uint32_t>;
  using Excuse = std::pair<Thing, Thing>;

  std::vector<Tie> all;
  std::vector<Excuse> excuses;  ///< Things that do not collide; sorted, and the lesser first.
  std::vector<joints::Linkage> linkages;

  /// Whether a joint lets two colliders pass through each other.
  bool excuse(uint32_t a, uint32_t b, const Colliders& colliders) const {
    const auto thing = [&](uint32_t collider) {
      const Collider& info = colliders.info[collider];
      return Thing{info.destructible,
                   info.destructible == kNone ? colliders.state[collider].body : info.piece};
    };
    return !excuses.empty() && std::binary_search(excuses.begin(), excuses.end(),
                                                  Excuse(std::minmax(thing(a), thing(b))));
  }
};

}  // namespace rubble::dynamics
