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
  /// Sends a kinematic body, by its handle, to a target that it reaches in the job's last step.
  Result<void> aim(BodyId body, const Transform& target);
  void stop_aiming(BodyId body) { targets_.erase(body); }

  World world;
  Ledger ledger{world};

 private:
  Result<void> run_hook(Hook& hook, bool last);
  void run_hooks(When when);
  Result<void> steer(BodyId body, const Transform& target);
  void note(const Result<void>& result, const char* call, Proxy subject);

  float step_;
  uint32_t steps_left_ = 0;
  std::map<BodyId, Transform> targets_;
  // In the order in which they came. They go before the world, which they may refer to.
  std::map<HookId, std::pair<When, Hook>> hooks_;
  std::vector<CommandError> errors_;
};

}  // namespace rubble::scene
