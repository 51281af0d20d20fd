// The physics side of one world: it runs jobs, on one thread at a time.
#pragma once

#include "scene/ledger.hpp"

namespace rubble::scene {

class Physics {
 public:
  Physics(const WorldOptions& options, float step) : world(options), step_(step) {}

  Report run(Job job);

  // For commands.
  /// Names what was made, or tells the game that it never will be.
  template <class Made>
  Result<void> enter(auto name, Result<Made> made, const ProxyOptions& options) {
    if (made) {
      ledger.enter(name, *std::move(made), options);
      return {};
    }
    ledger.leave(name);
    return made.error();
  }
  /// It is no error if it has gone, as the game could not know.
  void remove(Proxy name);
  Result<void> add_hook(HookId name, Hook hook, When when);
  /// Sends a kinematic body, by its handle, to a target that it reaches at the frame's own time,
  /// which may be part of the way into a later step.
  Result<void> aim(BodyId body, const Transform& target);
  void stop_aiming(BodyId body) { targets_.erase(body); }

  World world;
  Ledger ledger{world};

 private:
  struct Aim {
    Transform target;
    float steps = 0;  ///< Until it is there.
  };

  void run_hooks(When when);
  void steer();
  void note(const Result<void>& result, const char* call, Proxy subject);

  float step_;
  float frame_length_ = 0;  // In steps, from the start of the job.
  std::map<BodyId, Aim> targets_;
  // In the order in which they came. They go before the world, which they may refer to.
  std::map<HookId, std::pair<When, Hook>> hooks_;
  std::vector<CommandError> errors_;
};

}  // namespace rubble::scene
