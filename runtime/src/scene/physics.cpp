#include "scene/physics.hpp"

#include "core/stopwatch.hpp"
#include "scene/blend.hpp"

namespace rubble::scene {

Report Physics::run(Job job) {
  const Stopwatch watch;
  steps_left_ = job.steps;
  for (Command& command : job.commands) note(command.run(*this), command.call, command.subject);
  while (steps_left_ > 0) {
    run_hooks(When::BeforeEachStep);
    note(ledger.step(step_), "step", {});
    if (--steps_left_ > 0)
      for (const auto& [body, target] : targets_) steer(body, target);
    run_hooks(When::AfterEachStep);
  }
  targets_.clear();
  return {ledger.take(), std::exchange(errors_, {}), world.time(), watch.elapsed_ms()};
}

void Physics::note(const Result<void>& result, const char* call, Proxy subject) {
  if (!result) errors_.push_back({subject, {call + (": " + result.error().message)}});
}

void Physics::remove(Proxy name) {
  std::visit(
      [&]<class Name>(Name id) {
        if constexpr (std::is_same_v<Name, HookId>) {
          if (!hooks_.contains(id)) return;
          ledger.watch([&] { hooks_.erase(id); });
          ledger.leave(id);
        } else if constexpr (std::is_same_v<Name, CharacterId>) {
          if (!ledger[id]) return;
          ledger.watch(id, [&] { ledger[id]->remove(world); });
          ledger.leave(id);
        } else if (const Name handle = ledger[id]; world.remove(handle)) {
          ledger.notice(handle);
        }
      },
      name);
}

Result<void> Physics::add_hook(HookId name, Hook hook, When when) {
  if (when != When::Once) {
    hooks_[name] = {when, std::move(hook)};
    ledger.enter(name, name, {});
    return {};
  }
  Result<void> result = run_hook(hook, true);
  ledger.leave(name);
  return result;
}

Result<void> Physics::run_hook(Hook& hook, bool last) {
  Result<void> result;
  ledger.watch([&] {
    result = hook(world, ledger);
    if (last) hook = nullptr;  // What it owns may change the world as it goes.
  });
  return result;
}

void Physics::run_hooks(When when) {
  for (auto& [name, entry] : hooks_)
    if (entry.first == when) note(run_hook(entry.second, false), "run", name);
}

Result<void> Physics::steer(BodyId body, const Transform& target) {
  const auto now = world.body(body);
  if (!now || steps_left_ <= 1) return world.set_target(body, target);
  return world.set_target(
      body, blend({now->position, now->rotation}, {target.position, normalized(target.rotation)},
                  1 / float(steps_left_)));
}

Result<void> Physics::aim(BodyId body, const Transform& target) {
  Result<void> aimed = steer(body, target);
  if (aimed && steps_left_ > 1) targets_[body] = target;
  return aimed;
}

}  // namespace rubble::scene
