// Finds what has changed in a world, for whoever keeps a copy of it.
#pragma once

#include <functional>
#include <rubble/world.hpp>
#include <vector>

#include "solver/query_copy.hpp"

namespace rubble {

/// It only reads the world, so it cannot change a simulation.
class Tracker {
 public:
  /// A body or a destructible came, was given other shapes, or went.
  struct Reform {
    BodyOrPiece whole;  ///< For a destructible, its piece 0.
    Form form;          ///< Empty if it went.
  };

  explicit Tracker(const World& world) : world_(world) {}

  /// Call it after adding, removing or changing a body, or any piece of a destructible.
  void notice(BodyOrPiece whole);
  /// Calls `step`, which steps the world once. It costs nothing for what lies still.
  void watch_step(const std::function<void()>& step);
  /// Calls `change`, which may do anything to the world. It looks at every body and cluster.
  /// It also does so after a restore, as handles are then given out again, and calls `on_restore`.
  void watch(const std::function<void()>& change, const std::function<void()>& on_restore);

  /// None for what is not in the world.
  uint32_t query_layers(BodyOrPiece what) const;
  bool exists(FieldId field) const;
  bool exists(JointId joint) const;

  // These grow until they are cleared.
  std::vector<Reform> reforms;       ///< In order.
  std::vector<BodyOrPiece> touched;  ///< What may have changed, with repeats. Some may have gone.

 private:
  /// Enough of a body or a cluster to tell that something was done to it.
  struct Stamp {
    BodyOrPiece whole;
    Transform pose;
    Vec3 center, velocity, angular_velocity;
    uint64_t revision = 0;
    const void* shapes = nullptr;
    uint32_t query_layers = 0;
    float scale = 1;
    bool awake = false;
    friend bool operator==(const Stamp&, const Stamp&) = default;
  };

  Stamp stamp_of(uint32_t body) const;
  void take_stamps();
  void compare_stamps();
  /// Brings what is known of a handle's slot up to date, and returns it.
  const Reform& review(BodyOrPiece whole);

  const World& world_;
  std::vector<Reform> bodies_, destructibles_;  // As last reported, by their handles' indices.
  std::vector<BodyId> moving_;                  // In the last step, or noticed since.
  std::vector<Stamp> stamps_;
  std::vector<BodyOrPiece> suspects_;
};

}  // namespace rubble
