// What should cost nothing: bodies that sleep, and memory in a step that is like the last.
#include <algorithm>
#include <numeric>
#include <rubble/world.hpp>
#include <vector>

#include "allocations.hpp"
#include "core/file.hpp"
#include "core/random.hpp"
#include "core/stopwatch.hpp"
#include "scene_file.hpp"
#include "support.hpp"

namespace rubble::bench {
namespace {

constexpr float kFrame = 1.0f / 60;
constexpr int kSleepers = 100'000, kHeap = 200, kHeapSteps = 60, kRepeats = 7;

/// Stacks of two crates, on a grid with a clearing at the origin.
void add_sleepers(World& world) {
  constexpr int kRow = 224;
  const auto coordinate = [](int index) {
    const float offset = float(2 * index - kRow + 1) / 2;
    return offset + std::copysign(6.0f, offset);
  };
  for (int i = 0; i < kSleepers; ++i) {
    const int stack = i / 2;
    const Vec3 position{coordinate(stack % kRow), 0.25f + 0.5f * float(i % 2),
                        coordinate(stack / kRow)};
    must(world.add_body({.shape = Box{{0.5f, 0.5f, 0.5f}}, .position = position}));
  }
  for (int step = 0; step == 0 || world.stats().awake_bodies > 0; ++step) {
    if (step == 600) fail("the crates do not fall asleep");
    must(world.step(kFrame));
  }
}

/// A world in which the same heap is dropped again and again.
struct HeapWorld {
  World world;
  std::vector<double> least_ms = std::vector<double>(kHeapSteps, 1e9);
  uint32_t most_awake = 0;

  HeapWorld() { must(world.add_body({.shape = Plane{}, .motion = Motion::Static})); }

  void drop_heap() {
    Random random(1);
    std::vector<BodyId> heap;
    for (int i = 0; i < kHeap; ++i) {
      const int row = i / 5 % 5, layer = i / 25;
      const Vec3 slot{float(i % 5 - 2), float(layer) + 0.5f, float(row - 2)};
      heap.push_back(must(world.add_body({.shape = Box{{0.2f, 0.2f, 0.2f}},
                                          .position = slot * 0.35f,
                                          .rotation = random.rotation()})));
    }
    for (double& least : least_ms) {
      const Stopwatch watch;
      must(world.step(kFrame));
      least = std::min(least, watch.elapsed_ms());
      most_awake = std::max(most_awake, world.stats().awake_bodies);
    }
    for (const BodyId body : heap) must(world.remove(body));
    must(world.step(kFrame));
  }

  Json times() const {
    return {{"mean", std::accumulate(least_ms.begin(), least_ms.end(), 0.0) / kHeapSteps},
            {"max", std::ranges::max(least_ms)}};
  }
};

void time_sleepers() {
  HeapWorld alone, beside;
  add_sleepers(beside.world);
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    alone.drop_heap();
    beside.drop_heap();
  }
  if (beside.most_awake > kHeap) fail("the heap woke the crates");
  print({{"sleepers", kSleepers},
         {"heap", kHeap},
         {"alone", alone.times()},
         {"beside", beside.times()}});
}

/// For each step of a scene that has only ordinary bodies.
void count_allocations(const std::string& path, int threads) {
  const uint64_t at_start = allocation_count();
  baking::SceneFile scene = must(baking::parse_scene(must(read_file(path)), path));
  if (allocation_count() == at_start) fail("allocations cannot be counted on this system");

  scene.world.executor = make_executor(threads);
  World world(scene.world);
  must(world.add_body({.shape = Plane{}, .motion = Motion::Static, .material = scene.material}));
  for (const auto& body : scene.bodies) must(world.add_body(body.options));
  std::vector<uint64_t> counts(scene.steps());
  for (uint64_t& count : counts) {
    const uint64_t before = allocation_count();
    must(world.step(float(1 / scene.fps)));
    count = allocation_count() - before;
  }
  print({{"allocations", counts}});
}

}  // namespace
}  // namespace rubble::bench

int main(int argc, char** argv) {
  using namespace rubble::bench;
  const std::string job = argc > 1 ? argv[1] : "";
  if (job == "sleepers" && argc == 2)
    time_sleepers();
  else if (job == "allocations" && argc == 4)
    count_allocations(argv[2], std::atoi(argv[3]));
  else
    fail("usage: bench_steady sleepers | allocations SCENE.json THREADS");
}
