// Times a wall being hit and a world of untouched destructibles, on two threads, and fails if
// either is over its budget.
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <rubble/fracture.hpp>
#include <rubble/world.hpp>
#include <vector>

namespace {

using namespace rubble;

constexpr double kWorstStepMs = 16, kIdleStepMs = 0.2;
constexpr float kFrame = 1.0f / 60;
/// A simulation repeats to the bit, so each step's least time is the one that nothing disturbed.
constexpr int kRepeats = 5;

template <class T>
void check(const Result<T>& result) {
  if (result) return;
  std::fprintf(stderr, "%s\n", result.error().message.c_str());
  std::exit(2);
}

template <class T>
T must(Result<T> result) {
  check(result);
  return std::move(*result);
}

Collection fractured(Vec3 size, uint32_t pieces, uint64_t seed) {
  return must(fracture(must(to_mesh(Box{size})), {.pieces = pieces, .seed = seed}));
}

double time_step(World& world) {
  const auto start = std::chrono::steady_clock::now();
  check(world.step(kFrame));
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double heap_bytes() {
  const auto heap = mallinfo2();
  return double(heap.uordblks + heap.hblkhd);
}

bool hit_wall(const WorldOptions& options, uint64_t seed) {
  const Collection wall = fractured({4, 3, 0.2f}, 2000, seed);
  std::vector<double> steps(30, 1e9);
  float exit_speed = 0;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    World world(options);
    check(world.add_body({.shape = Plane{}, .motion = Motion::Static}));
    check(world.add_destructible(wall, {.position = {0, 1.5f, 0}}));
    check(world.add_field({Anchor{}, Region::box({5, 0.1f, 1})}));
    const BodyId ball = must(world.add_body({.shape = Sphere{0.15f},
                                             .material = {.density = 7800},
                                             .position = {0, 1.7f, -3},
                                             .velocity = {0, 0, 20}}));
    for (double& least : steps) least = std::min(least, time_step(world));
    exit_speed = must(world.body(ball)).velocity.z;
  }
  const auto worst = std::ranges::max_element(steps);
  std::printf(
      "wall of 2,000 pieces, seed %d: worst step %.1f ms (step %d), mean %.1f ms, exit at %.1f "
      "m/s\n",
      int(seed), *worst, int(worst - steps.begin()),
      std::accumulate(steps.begin(), steps.end(), 0.0) / double(steps.size()), double(exit_speed));
  return *worst < kWorstStepMs;
}

bool leave_untouched(const WorldOptions& options, bool anchored) {
  constexpr int kCount = 1000, kRow = 32;
  const Collection block = fractured({1, 1, 1}, 100, 1);
  World world(options);
  check(world.add_body({.shape = Plane{}, .motion = Motion::Static}));
  if (anchored) check(world.add_field({Anchor{}, Region::below(0.05f)}));
  const double empty = heap_bytes();
  double first = 0;
  for (int i = 0; i < kCount; ++i) {
    const int row = i / kRow, column = i % kRow;
    check(world.add_destructible(block, {.position = {2 * float(column), 0.5f, 2 * float(row)}}));
    if (i == 0) first = heap_bytes() - empty;
  }
  const double each = (heap_bytes() - empty - first) / (kCount - 1);

  for (int step = 0; step < 300; ++step) check(world.step(kFrame));
  std::vector<double> steps(201);
  for (double& ms : steps) ms = time_step(world);
  std::ranges::sort(steps);
  const double median = steps[steps.size() / 2];
  std::printf(
      "1,000 %s blocks of 100 pieces: %.4f ms a step; the first takes %.0f bytes, each other "
      "%.0f\n",
      anchored ? "anchored" : "resting", median, first, each);
  return median < kIdleStepMs && each < first / 2;
}

}  // namespace

int main() {
  const WorldOptions options{.executor = make_executor(2)};
  bool passed = true;
  for (uint64_t seed = 1; seed <= 12; ++seed) passed &= hit_wall(options, seed);
  for (const bool anchored : {true, false}) passed &= leave_untouched(options, anchored);
  if (!passed) std::puts("over budget");
  return passed ? 0 : 1;
}
