// The frames: what is sent when, and what is waited for.
#include <algorithm>
#include <cmath>

#include "core/stopwatch.hpp"
#include "scene/bridge.hpp"
#include "solver/checks.hpp"

namespace rubble {
namespace {

using scene::Bridge;

/// Of a step: frames that add up to whole steps but for rounding count as doing so.
constexpr double kSlack = 1e-4;

Result<void> check(const SceneOptions& options) {
  if (auto valid = checks::of_step(options.step); !valid) return valid.error();
  if (options.max_steps == 0) return Error{"max_steps must be at least 1"};
  if (options.threading > Threading::Thread) return Error{"no such threading"};
  if (options.buffering > Buffering::Triple) return Error{"no such buffering"};
  if (options.threading == Threading::Tasks && !options.launch)
    return Error{"threading by tasks needs a function to launch them"};
  return {};
}

void start(Bridge& world, const SceneOptions& options, float dt) {
  double most = options.max_steps;
  if (options.buffering == Buffering::Triple)
    most = std::min(most, 2 * most - double(world.steps - world.view.steps()));
  const double owed = world.now.clock - double(world.steps) + double(dt) / options.step;
  const double due = std::max(std::floor(owed + kSlack), 0.0), steps = std::min(due, most);
  world.dropped += (due - steps) * options.step;
  world.steps += uint64_t(steps);
  if (steps > 0 || !world.commands.empty())
    world.lane->send({std::exchange(world.commands, {}), uint32_t(steps),
                      owed - due > kSlack ? float(owed - due) : 0});
  world.before = std::exchange(world.now, {double(world.steps) + (owed - due), world.lane->sent()});
}

}  // namespace

struct Scene::State {
  SceneOptions options;
  uint64_t serial = 0;
  std::vector<std::unique_ptr<SceneWorld>> worlds{};
  bool in_frame = false;
  double starting_ms = 0, wait_ms = 0;

  void end(Buffering buffering) {
    in_frame = false;
    wait_ms = starting_ms;
    for (const auto& each : worlds) {
      Bridge& world = *each->bridge_;
      const Bridge::Mark mark = buffering == Buffering::Single ? world.now : world.before;
      if (buffering != Buffering::Triple) {
        const Stopwatch watch;
        world.lane->wait_for(mark.jobs);
        wait_ms += watch.elapsed_ms();
      }
      world.view.show(world.lane->take(mark.jobs), mark.clock);
      world.view.stats.backlog = uint32_t(world.steps - world.view.steps());
      world.view.stats.dropped = world.dropped;
    }
  }
};

Scene::Scene(std::unique_ptr<State> state) : state_(std::move(state)) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

Result<Scene> Scene::create(const SceneOptions& options) {
  if (auto valid = check(options); !valid) return valid.error();
  Scene scene(std::make_unique<State>(State{options}));
  if (auto world = scene.add_world(options.world); !world) return world.error();
  return scene;
}

SceneWorld& Scene::world() { return *state_->worlds[0]; }
const SceneWorld& Scene::world() const { return *state_->worlds[0]; }

Result<SceneWorld*> Scene::add_world(const WorldOptions& options) {
  if (auto valid = checks::of(options); !valid) return valid.error();
  auto lane = scene::Lane::create(state_->options, options);
  if (!lane) return lane.error();
  std::unique_ptr<Bridge> bridge(
      new Bridge{*std::move(lane), scene::View(options.simd), state_->serial});
  std::unique_ptr<SceneWorld> world(new SceneWorld(std::move(bridge)));
  return state_->worlds.emplace_back(std::move(world)).get();
}

Result<void> Scene::remove_world(const SceneWorld* world) {
  if (world == &this->world()) return Error{"the default world cannot be removed"};
  if (std::erase_if(state_->worlds, [&](const auto& own) { return own.get() == world; }) == 0)
    return Error{"no such world in this scene"};
  return {};
}

Result<void> Scene::start_frame(float dt) {
  if (state_->in_frame) return Error{"a frame has been started: call end_frame() first"};
  if (!(dt >= 0 && std::isfinite(dt)))
    return Error{"a frame's time must be finite and zero or more"};
  state_->in_frame = true;
  const Stopwatch watch;
  for (const auto& world : state_->worlds) start(*world->bridge_, state_->options, dt);
  state_->starting_ms = watch.elapsed_ms();
  return {};
}

Result<void> Scene::end_frame() {
  if (!state_->in_frame) return Error{"no frame has been started: call start_frame() first"};
  state_->end(state_->options.buffering);
  return {};
}

Result<void> Scene::flush() {
  if (auto started = start_frame(0); !started) return started;
  state_->end(Buffering::Single);
  return {};
}

double Scene::wait_ms() const { return state_->wait_ms; }

}  // namespace rubble
