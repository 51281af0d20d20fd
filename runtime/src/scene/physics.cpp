#include "scene/physics.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "scene/blend.hpp"

namespace rubble::scene {

Report Physics::run(Job job) {
  const Stopwatch watch;
  frame_length_ = float(job.steps) + job.leftover;
  for (Command& command : std::exchange(job.commands, {}))
    note(command.run(*this), command.call, command.subject);
  for (uint32_t step = 0; step < job.steps; ++step) {
    steer();
    run_hooks(When::BeforeEachStep);
    note(ledger.step(step_), "step", {});
    run_hooks(When::AfterEachStep);
  }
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
  Result<void> result;
  ledger.watch([&] {
    result = hook(world, ledger);
    hook = nullptr;  // What it owns may change the world as it goes.
  });
  ledger.leave(name);
  return result;
}

void Physics::run_hooks(When when) {
  if (std::ranges::none_of(hooks_, [&](const auto& hook) { return hook.second.first == when; }))
    return;
  ledger.watch([&] {
    for (auto& [name, entry] : hooks_)
      if (entry.first == when) note(entry.second(world, ledger), "run", name);
  });
}

void Physics::steer() {
  for (auto next = targets_.begin(); next != targets_.end();) {
    auto& [body, aim] = *next;
    const Result<BodyState> now = world.body(body);
    const bool arrives = !now || aim.steps <= 1;
    world.set_target(body, arrives ? aim.target
                                   : blend({now->position, now->rotation},
                                           {aim.target.position, normalized(aim.target.rotation)},
                                           1 / aim.steps));
    aim.steps -= 1;
    next = arrives ? targets_.erase(next) : std::next(next);
  }
}

Result<void> Physics::aim(BodyId body, const Transform& target) {
  Result<void> aimed = world.set_target(body, target);
  if (aimed) targets_[body] = {target, frame_length_};
  return aimed;
}

}  // namespace rubble::scene
