// Times a wall being hit and a world of untouched destructibles, on two threads.
#include <malloc.h>

#include <algorithm>
#include <numeric>
#include <rubble/fracture.hpp>
#include <rubble/world.hpp>
#include <vector>

#include "core/stopwatch.hpp"
#include "support.hpp"

namespace rubble::bench {
namespace {

constexpr float kFrame = 1.0f / 60;
/// A simulation repeats to the bit, so each step's least time is the one that nothing disturbed.
constexpr int kRepeats = 5;

Collection fractured(Vec3 size, uint32_t pieces, uint64_t seed) {
  return must(fracture(must(to_mesh(Box{size})), {.pieces = pieces, .seed = seed}));
}

double time_step(World& world) {
  const Stopwatch watch;
  must(world.step(kFrame));
  return watch.elapsed_ms();
}

double heap_bytes() {
  const auto heap = mallinfo2();
  return double(heap.uordblks + heap.hblkhd);
}

Json hit_wall(const WorldOptions& options, uint64_t seed) {
  const Collection wall = fractured({4, 3, 0.2f}, 2000, seed);
  std::vector<double> steps(30, 1e9);
  float exit_speed = 0;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    World world(options);
    must(world.add_body({.shape = Plane{}, .motion = Motion::Static}));
    must(world.add_destructible(wall, {.position = {0, 1.5f, 0}}));
    must(world.add_field({Anchor{}, Region::box({5, 0.1f, 1})}));
    const BodyId ball = must(world.add_body({.shape = Sphere{0.15f},
                                             .material = {.density = 7800},
                                             .position = {0, 1.7f, -3},
                                             .velocity = {0, 0, 20}}));
    for (double& least : steps) least = std::min(least, time_step(world));
    exit_speed = must(world.body(ball)).velocity.z;
  }
  return {{"max_ms", std::ranges::max(steps)},
          {"mean_ms", std::accumulate(steps.begin(), steps.end(), 0.0) / double(steps.size())},
          {"exit_speed", exit_speed}};
}

Json leave_untouched(const WorldOptions& options, bool anchored) {
  constexpr int kCount = 1000, kRow = 32;
  const Collection block = fractured({1, 1, 1}, 100, 1);
  World world(options);
  must(world.add_body({.shape = Plane{}, .motion = Motion::Static}));
  if (anchored) must(world.add_field({Anchor{}, Region::below(0.05f)}));
  const double empty = heap_bytes();
  double first = 0;
  for (int i = 0; i < kCount; ++i) {
    const int row = i / kRow, column = i % kRow;
    must(world.add_destructible(block, {.position = {2 * float(column), 0.5f, 2 * float(row)}}));
    if (i == 0) first = heap_bytes() - empty;
  }
  const double each = (heap_bytes() - empty - first) / (kCount - 1);

  for (int step = 0; step < 300; ++step) must(world.step(kFrame));
  std::vector<double> steps(201);
  for (double& ms : steps) ms = time_step(world);
  std::ranges::sort(steps);
  return {{"ms", steps[steps.size() / 2]}, {"first_bytes", first}, {"other_bytes", each}};
}

}  // namespace
}  // namespace rubble::bench

int main() {
  using namespace rubble::bench;
  const rubble::WorldOptions options{.executor = rubble::make_executor(2)};
  Json walls;
  for (uint64_t seed = 1; seed <= 12; ++seed) walls.push_back(hit_wall(options, seed));
  print({{"walls", walls},
         {"anchored", leave_untouched(options, true)},
         {"resting", leave_untouched(options, false)}});
}
