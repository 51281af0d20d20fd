// An hour of a game in which walls come, are shot and go, watching the heap. The peak depends on
// the shots, so every ten minutes the world is emptied. It fails if it then holds over a tenth more
// than it did the first time.
#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <rubble/fracture.hpp>
#include <rubble/scene.hpp>

#include "core/random.hpp"
#include "support.hpp"

using namespace rubble;
using bench::must;

namespace {

double heap_mb() {
  const struct mallinfo2 heap = mallinfo2();
  return double(heap.uordblks + heap.hblkhd) / 1e6;
}

/// Everything is removed again when the fourth after it comes.
std::vector<Proxy> add_target(SceneWorld& world, const Collection& asset, Random& random,
                              Vec3 place) {
  const Vec3 aim = place + Vec3{0, 1, 0} + random.in_cube() * 0.3f;
  const BodyId ball = must(world.add_body({.shape = Sphere{float(random.between(0.1, 0.2))},
                                           .material = {.density = 7800},
                                           .position = aim - Vec3{0, 0, 2},
                                           .velocity = {0, 0, 20}}));
  return {
      must(world.add_joint(
          {.type = DistanceJoint{aim - Vec3{0, 0, 2}, Limit{0, 6}}, .b = ball, .anchor = aim})),
      ball,
      must(world.add_destructible(asset, {.material = materials::stock[random.below(8)].material,
                                          .position = place + Vec3{0, 1, 0},
                                          .debris = {.after_break = 3, .max_size = 0.2f},
                                          .cutting = {random.below(4) == 0 ? 10u : 0u}})),
      must(world.add_field({.effect = Anchor{}, .region = Region::box({3, 0.1f, 1}, place)})),
      must(world.add_field({.effect = Drag{0.1f}, .region = Region::sphere(1, aim)}))};
}

}  // namespace

int main() {
  const Collection asset = must(fracture(must(to_mesh(Box{{2, 2, 0.15f}})), {.pieces = 120}));
  Scene scene = must(Scene::create({.threading = Threading::Caller}));
  SceneWorld& world = scene.world();
  must(world.add_body({.shape = Plane{}, .motion = Motion::Static}));
  Random random(1);
  std::deque<std::vector<Proxy>> targets;
  size_t breaks = 0;
  const auto play_a_second = [&] {
    for (int frame = 0; frame < 60; ++frame) {
      must(scene.start_frame(1.0f / 60));
      must(scene.end_frame());
      breaks += world.events().breaks.size();
    }
  };
  const auto remove_oldest = [&] {
    for (const Proxy& proxy : targets.front()) world.remove(proxy);
    targets.pop_front();
  };

  std::vector<double> emptied;
  for (int minute = 10; minute <= 60; minute += 10) {
    double peak = 0;
    for (int second = 0; second < 600; ++second) {
      if (targets.size() == 4) remove_oldest();
      if (second % 2 == 0)
        targets.push_back(add_target(world, asset, random, {2.5f * float(second % 8), 0, 0}));
      play_a_second();
      peak = std::max(peak, heap_mb());
    }
    while (!targets.empty()) remove_oldest();
    play_a_second();
    emptied.push_back(heap_mb());
    std::printf("By minute %d: %zu breaks; a heap of up to %.2f MB, and %.2f MB once emptied\n",
                minute, breaks, peak, emptied.back());
  }
  return std::ranges::max(emptied) > 1.1 * emptied[0];
}
