// A SceneWorld's commands: what is checked at once, and what is then done on the physics side.
#include <algorithm>

#include "core/limits.hpp"
#include "scene/bridge.hpp"
#include "solver/checks.hpp"

namespace rubble {
namespace {

using namespace scene;

/// The first error, if there is one.
Result<void> all_of(std::initializer_list<Result<void>> results) {
  const auto* failed = std::ranges::find_if(results, [](const auto& result) { return !result; });
  return failed == results.end() ? Result<void>() : *failed;
}

Result<void> check_live(Bridge& bridge, const Proxy& proxy) {
  const Record* record = bridge.view.find(proxy);
  return record && record->is_live() ? Result<void>() : stale(proxy);
}

Result<void> check_if_any(Bridge& bridge, BodyOrPiece what) {
  return what ? check_live(bridge, whole_of(what)) : Result<void>();
}

Result<void> queue(Bridge& bridge, const Result<void>& valid, Command command) {
  if (valid) bridge.commands.push_back(std::move(command));
  return valid;
}

/// For a command about something that must be live.
Result<void> order(Bridge& bridge, const Result<void>& valid, Command command) {
  const Result<void> checked = all_of({check_live(bridge, command.subject), valid});
  return queue(bridge, checked, std::move(command));
}

/// `make(physics)` returns a result, which holds the handle.
template <class Name, class Make>
Result<Name> create(Bridge& bridge, const Result<void>& valid, const char* call,
                    const ProxyOptions& proxy, Make make) {
  if (!valid) return valid.error();
  const auto name = name_for<Name>(++bridge.serial);
  bridge.view.expect(name, proxy);
  bridge.commands.push_back({call, name, [name, proxy, make = std::move(make)](Physics& physics) {
                               return physics.enter(name, make(physics), proxy);
                             }});
  return name;
}

/// Has the game's side follow a change that was made, and that no step need show.
Result<void> noticed(Physics& physics, Proxy handle, Result<void> result) {
  if (result) physics.ledger.notice(handle);
  return result;
}

/// Runs `change(character)`, which puts its bones elsewhere or replaces its bodies.
Result<void> reshape(Physics& physics, CharacterId name, const auto& change) {
  Character* character = physics.ledger[name];
  if (!character) return stale(name);
  Result<void> result;
  physics.ledger.watch(name, [&] { result = change(*character); });
  for (const BodyId body : character->bodies())
    if (result) physics.stop_aiming(body);
  return result;
}

Result<void> check_bones(const Transform& frame, std::span<const Transform> bones) {
  for (size_t bone = 0; bone < bones.size(); ++bone)
    if (auto valid = checks::of(bones[bone]); !valid)
      return Error{"bone " + std::to_string(bone) + ": " + valid.error().message};
  return checks::of(frame);
}

Transform unit(const Transform& pose) { return {pose.position, normalized(pose.rotation)}; }

}  // namespace

Result<void> SceneWorld::set_options(const WorldOptions& options) {
  const auto run = [options](Physics& physics) {
    Result<void> result;
    physics.ledger.watch([&] { result = physics.world.set_options(options); });
    return result;
  };
  return queue(*bridge_, checks::of(options), {"set_options", {}, run});
}

Result<BodyId> SceneWorld::add_body(const BodyOptions& options, const ProxyOptions& proxy) {
  return create<BodyId>(*bridge_, checks::of(options), "add_body", proxy,
                        [options](Physics& physics) { return physics.world.add_body(options); });
}

Result<DestructibleId> SceneWorld::add_destructible(const Collection& collection,
                                                    const DestructibleOptions& options,
                                                    const ProxyOptions& proxy) {
  return create<DestructibleId>(
      *bridge_, checks::of(collection, options), "add_destructible", proxy,
      [=](Physics& physics) { return physics.world.add_destructible(collection, options); });
}

Result<FieldId> SceneWorld::add_field(const Field& field, const ProxyOptions& proxy) {
  return create<FieldId>(*bridge_, validate(field), "add_field", proxy,
                         [field](Physics& physics) { return physics.world.add_field(field); });
}

Result<JointId> SceneWorld::add_joint(const JointOptions& options, const ProxyOptions& proxy) {
  const auto valid = all_of(
      {checks::of(options), check_if_any(*bridge_, options.a), check_if_any(*bridge_, options.b)});
  return create<JointId>(*bridge_, valid, "add_joint", proxy, [options](Physics& physics) {
    JointOptions own = options;
    own.a = physics.ledger[options.a];
    own.b = physics.ledger[options.b];
    return physics.world.add_joint(own);
  });
}

Result<CharacterId> SceneWorld::add_character(const Skeleton& skeleton,
                                              const CharacterOptions& options,
                                              const ProxyOptions& proxy) {
  const auto valid = all_of({validate(skeleton), validate(options.material),
                             checks::of(Transform{options.position, options.rotation})});
  return create<CharacterId>(*bridge_, valid, "add_character", proxy,
                             [bare = Skeleton{skeleton.bones}, options](Physics& physics) {
                               return Character::create(physics.world, bare, options);
                             });
}

Result<void> SceneWorld::remove(Proxy proxy) {
  const auto run = [proxy](Physics& physics) { return physics.remove(proxy), Result<void>(); };
  Result<void> queued = order(*bridge_, {}, {"remove", proxy, run});
  if (queued) bridge_->view.drop(*bridge_->view.find(proxy));
  return queued;
}

Result<void> SceneWorld::set_proxy(Proxy proxy, const ProxyOptions& options) {
  if (const auto* body = std::get_if<BodyId>(&proxy); body && bone_of(*body))
    return Error{"a bone's body has the options of its character"};
  const auto run = [=](Physics& physics) {
    return physics.ledger.set_options(proxy, options), Result<void>();
  };
  Result<void> queued = order(*bridge_, {}, {"set_proxy", proxy, run});
  if (queued) bridge_->view.set_options(*bridge_->view.find(proxy), options);
  return queued;
}

Result<void> SceneWorld::set_target(BodyId body, const Transform& target) {
  const auto run = [=](Physics& physics) { return physics.aim(physics.ledger[body], target); };
  return order(*bridge_, checks::of(target), {"set_target", body, run});
}

Result<void> SceneWorld::set_target(CharacterId character, const Transform& frame,
                                    std::span<const Transform> bones) {
  const auto run = [=, bones = std::vector(bones.begin(), bones.end())](Physics& physics) {
    Character* own = physics.ledger[character];
    Result<void> set = own ? own->set_target(physics.world, frame, bones) : stale(character);
    if (!set || own->is_ragdoll()) return set;
    physics.ledger.expect_motion(character);
    for (size_t bone = 0; bone < bones.size(); ++bone)
      if (const BodyId body = own->bodies()[bone])
        physics.aim(body, unit(frame) * unit(bones[bone]));
    return set;
  };
  return order(*bridge_, check_bones(frame, bones), {"set_target", character, run});
}

Result<void> SceneWorld::set_pose(BodyOrPiece what, const Transform& pose) {
  const auto run = [=](Physics& physics) {
    const BodyOrPiece handle = physics.ledger[what];
    physics.stop_aiming(handle.body);
    return noticed(physics, whole_of(handle), physics.world.set_pose(handle, pose));
  };
  return order(*bridge_, checks::of(pose), {"set_pose", whole_of(what), run});
}

Result<void> SceneWorld::set_pose(FieldId field, const Transform& pose) {
  const auto run = [=](Physics& physics) {
    return physics.world.set_pose(physics.ledger[field], pose);
  };
  return order(*bridge_, checks::of(pose), {"set_pose", field, run});
}

Result<void> SceneWorld::set_pose(CharacterId character, const Transform& frame,
                                  std::span<const Transform> bones) {
  const auto run = [=, bones = std::vector(bones.begin(), bones.end())](Physics& physics) {
    return reshape(physics, character,
                   [&](Character& own) { return own.set_pose(physics.world, frame, bones); });
  };
  return order(*bridge_, check_bones(frame, bones), {"set_pose", character, run});
}

Result<void> SceneWorld::start_ragdoll(CharacterId character) {
  const auto run = [=](Physics& physics) {
    return reshape(physics, character,
                   [&](Character& own) { return own.start_ragdoll(physics.world); });
  };
  return order(*bridge_, {}, {"start_ragdoll", character, run});
}

Result<void> SceneWorld::set_velocity(BodyOrPiece what, Vec3 velocity, Vec3 angular_velocity) {
  const auto run = [=](Physics& physics) {
    const BodyOrPiece handle = physics.ledger[what];
    physics.stop_aiming(handle.body);
    return physics.world.set_velocity(handle, velocity, angular_velocity);
  };
  return order(*bridge_, checks::of_velocities(velocity, angular_velocity),
               {"set_velocity", whole_of(what), run});
}

Result<void> SceneWorld::apply_impulse(BodyOrPiece what, Vec3 impulse, Vec3 point) {
  const auto run = [=](Physics& physics) {
    return physics.world.apply_impulse(physics.ledger[what], impulse, point);
  };
  const auto valid = is_finite(impulse) && in_range(point)
                         ? Result<void>()
                         : Error{"an impulse must be finite, and its point under 1e9"};
  return order(*bridge_, valid, {"apply_impulse", whole_of(what), run});
}

Result<void> SceneWorld::set_filter(BodyId body, const Filter& filter) {
  const auto run = [=](Physics& physics) {
    const BodyId handle = physics.ledger[body];
    return noticed(physics, handle, physics.world.set_filter(handle, filter));
  };
  return order(*bridge_, {}, {"set_filter", body, run});
}

Result<void> SceneWorld::set_filter(DestructibleId destructible, const Filter& filter) {
  const auto run = [=](Physics& physics) {
    const DestructibleId handle = physics.ledger[destructible];
    return noticed(physics, handle, physics.world.set_filter(handle, filter));
  };
  return order(*bridge_, {}, {"set_filter", destructible, run});
}

Result<void> SceneWorld::set_motor(JointId joint, const Motor& motor) {
  const auto run = [=](Physics& physics) {
    return physics.world.set_motor(physics.ledger[joint], motor);
  };
  return order(*bridge_, {}, {"set_motor", joint, run});
}

Result<void> SceneWorld::damage(const Damage& damage) {
  const auto run = [damage](Physics& physics) {
    Damage own = damage;
    own.only = physics.ledger[damage.only];
    return physics.world.damage(own);
  };
  const BodyOrPiece only(damage.only, 0);
  return queue(*bridge_, all_of({checks::of(damage), check_if_any(*bridge_, only)}),
               {"damage", whole_of(only), run});
}

Result<HookId> SceneWorld::run(Hook hook, When when) {
  if (!hook) return Error{"the hook is empty"};
  if (when > When::AfterEachStep) return Error{"no such time to run a hook"};
  const auto name = name_for<HookId>(++bridge_->serial);
  bridge_->view.expect(name, {});
  bridge_->commands.push_back({"run", name, [=, hook = std::move(hook)](Physics& physics) mutable {
                                 return physics.add_hook(name, std::exchange(hook, nullptr), when);
                               }});
  return name;
}

}  // namespace rubble
