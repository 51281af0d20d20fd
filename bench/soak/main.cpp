// An hour of a game in which walls come, are shot and go, watching the heap. It fails if the last
// ten minutes hold over a tenth more than the second ten did.
#include <malloc.h>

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
  double peaks[6] = {};
  size_t breaks = 0;
  for (int second = 0; second < 3600; ++second) {
    if (targets.size() == 4) {
      for (const Proxy& proxy : targets.front()) world.remove(proxy);
      targets.pop_front();
    }
    if (second % 2 == 0)
      targets.push_back(add_target(world, asset, random, {2.5f * float(second % 8), 0, 0}));
    for (int frame = 0; frame < 60; ++frame) {
      must(scene.start_frame(1.0f / 60));
      must(scene.end_frame());
      breaks += world.events().breaks.size();
    }
    double& peak = peaks[second / 600];
    peak = std::max(peak, heap_mb());
    if (second % 600 == 599)
      std::printf("By minute %d: %zu breaks, and a heap of up to %.2f MB\n", second / 60 + 1,
                  breaks, peak);
  }
  return peaks[5] > 1.1 * peaks[1];
}
