// Scenes, and what only their worlds do.
#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

struct rubble_scene {
  std::shared_ptr<Scene> it;
};

namespace {

constexpr auto kScene = MEMBERS(m.step, m.max_steps);
constexpr auto kProxy = MEMBERS(m.user, m.poses, m.interpolate, m.queries, m.state, m.bonds);

}  // namespace

DEFAULTS(rubble_scene_options) {
  return convert<rubble_scene_options>(SceneOptions{},
                                       MEMBERS(m.step, m.max_steps, m.threading, m.buffering));
}
DEFAULTS(rubble_proxy_options) { return convert<rubble_proxy_options>(ProxyOptions{}, kProxy); }

namespace {

SceneWorld& queued(const rubble_world* world) {
  if (!NEED(world).of_scene) refuse("the world", "is not a scene's");
  return *world->of_scene;
}

Proxy proxy_of(rubble_proxy proxy) {
  switch (proxy.kind) {
    case RUBBLE_PROXY_BODY: return BodyId{proxy.index, proxy.generation};
    case RUBBLE_PROXY_DESTRUCTIBLE: return DestructibleId{proxy.index, proxy.generation};
    case RUBBLE_PROXY_FIELD: return FieldId{proxy.index, proxy.generation};
    case RUBBLE_PROXY_JOINT: return JointId{proxy.index, proxy.generation};
    case RUBBLE_PROXY_HOOK: return HookId{proxy.index, proxy.generation};
    default: refuse("the proxy's kind", "is unknown");
  }
}

rubble_proxy c_proxy(const Proxy& proxy) {
  static_assert(Proxy(HookId{}).index() == RUBBLE_PROXY_HOOK);
  return std::visit(
      [&](auto id) {
        return rubble_proxy{uint32_t(proxy.index()), id.index, id.generation};
      },
      proxy);
}

using Task = std::function<void()>;

void run_launched(void* job) { (*std::unique_ptr<Task>(static_cast<Task*>(job)))(); }

}  // namespace

rubble_error* rubble_scene_create(const rubble_scene_options* options, rubble_scene** scene) {
  return create(scene, [&] {
    const auto given = READ(options);
    auto wanted = convert<SceneOptions>(given, kScene);
    wanted.world = world_of(given.world);
    wanted.threading = choice(given.threading, Threading::Thread, "threading");
    wanted.buffering = choice(given.buffering, Buffering::Triple, "buffering");
    if (given.launch)
      wanted.launch = [given](Task task) {
        given.launch(given.user, run_launched, new Task(std::move(task)));
      };
    return std::make_shared<Scene>(must(Scene::create(wanted)));
  });
}

void rubble_scene_free(rubble_scene* scene) { delete scene; }

rubble_error* rubble_scene_world(rubble_scene* scene, rubble_world** world) {
  return create(world, [&] {
    return rubble_world{.of_scene = {NEED(scene).it, &scene->it->world()}};
  });
}

rubble_error* rubble_scene_add_world(rubble_scene* scene, const rubble_world_options* options,
                                     rubble_world** world) {
  return create(world, [&] {
    const auto leave = [owner = NEED(scene).it](SceneWorld* added) { owner->remove_world(added); };
    return rubble_world{.of_scene = {must(scene->it->add_world(world_of(options))), leave}};
  });
}

rubble_error* rubble_scene_start_frame(rubble_scene* scene, float dt) {
  return guard([&] { must(NEED(scene).it->start_frame(dt)); });
}

rubble_error* rubble_scene_end_frame(rubble_scene* scene, double* wait_ms) {
  return guard([&] {
    must(NEED(scene).it->end_frame());
    offer(wait_ms, scene->it->wait_ms());
  });
}

rubble_error* rubble_scene_flush(rubble_scene* scene) {
  return guard([&] { must(NEED(scene).it->flush()); });
}

rubble_error* rubble_world_set_proxy(rubble_world* world, rubble_proxy proxy,
                                     const rubble_proxy_options* options) {
  return guard([&] {
    must(queued(world).set_proxy(proxy_of(proxy), convert<ProxyOptions>(READ(options), kProxy)));
  });
}

rubble_error* rubble_world_user(const rubble_world* world, rubble_proxy proxy, void** user) {
  return guard([&] { NEED(user) = queued(world).user(proxy_of(proxy)); });
}

rubble_error* rubble_world_pose(const rubble_world* world, rubble_body_or_piece what,
                                rubble_transform* pose) {
  return guard([&] { NEED(pose) = c(must(queued(world).pose(cpp(what)))); });
}

rubble_error* rubble_world_frame_stats(const rubble_world* world, rubble_frame_stats* stats) {
  return guard([&] {
    const SceneWorld& it = queued(world);
    auto all = convert<rubble_frame_stats>(
        it.stats(), MEMBERS(m.steps, m.synced, m.backlog, m.physics_ms, m.dropped));
    all.added_count = it.added().size();
    all.removed_count = it.removed().size();
    all.error_count = it.errors().size();
    WRITE(stats, all);
  });
}

rubble_error* rubble_world_added(const rubble_world* world, size_t index, rubble_proxy* proxy) {
  return guard([&] { NEED(proxy) = c_proxy(row(queued(world).added(), index, "the index")); });
}

rubble_error* rubble_world_removed(const rubble_world* world, size_t index, rubble_proxy* proxy) {
  return guard([&] { NEED(proxy) = c_proxy(row(queued(world).removed(), index, "the index")); });
}

rubble_error* rubble_world_command_error(const rubble_world* world, size_t index,
                                         rubble_proxy* proxy, const char** message) {
  return guard([&] {
    const std::span<const CommandError> errors = queued(world).errors();
    const CommandError& error = row(errors, index, "the index");
    NEED(message) = error.error.message.c_str();
    offer(proxy, c_proxy(error.proxy));
  });
}

rubble_error* rubble_world_run(rubble_world* world, rubble_hook* hook, void* user, uint32_t when,
                               rubble_proxy* proxy) {
  return guard([&] {
    NEED(hook);
    const auto call = [hook, user](World& own, Handles& handles) -> Result<void> {
      rubble_world lent{.it = {std::shared_ptr<void>(), &own}, .handles = &handles};
      const std::unique_ptr<rubble_error, void (*)(rubble_error*)> error(hook(&lent, user),
                                                                         rubble_error_free);
      if (error) return Error{rubble_error_message(error.get())};
      return {};
    };
    offer(proxy, c_proxy(must(queued(world).run(call, choice(when, When::AfterEachStep, "when")))));
  });
}

rubble_error* rubble_world_remove_hook(rubble_world* world, rubble_proxy proxy) {
  return guard([&] {
    if (proxy.kind != RUBBLE_PROXY_HOOK) refuse("the proxy", "is not a hook's");
    must(queued(world).remove(proxy_of(proxy)));
  });
}

rubble_error* rubble_world_handle_of(const rubble_world* world, rubble_proxy proxy,
                                     rubble_proxy* handle) {
  return guard([&] {
    if (!NEED(world).handles) refuse("the world", "is not one that a hook was lent");
    const auto translate = [&]<class Name>(Name name) -> Proxy {
      if constexpr (std::is_same_v<Name, HookId> || std::is_same_v<Name, CharacterId>)
        return name;
      else
        return (*world->handles)[name];
    };
    NEED(handle) = c_proxy(std::visit(translate, proxy_of(proxy)));
  });
}
