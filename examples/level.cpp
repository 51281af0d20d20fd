// A small level: a crate is shoved through a swinging gate into a sensor, and a ray finds it there.
#include <rubble/world.hpp>

#include "example.hpp"

using namespace rubble;

int main() {
  World world;
  // Level for 10 m, and then a bank.
  const HeightField terrain{.columns = 3, .heights = {0, 0, 4, 0, 0, 4}, .size = {20, 10}};
  const auto ground = world.add_body({.shape = terrain, .motion = Motion::Static});
  const auto gate = world.add_body(
      {.shape = Box{{0.05f, 1, 2}}, .material = {.density = 500}, .position = {-7, 0.6f, 0}});
  const auto goal = world.add_body({.shape = Box{{4, 2, 6}},
                                    .motion = Motion::Static,
                                    .position = {-3.5f, 1.1f, 0},
                                    .sensor = true});
  const auto crate = world.add_body(
      {.shape = Box{{0.8f, 0.8f, 0.8f}}, .position = {-9, 0.4f, 0.2f}, .velocity = {8, 0, 0}});
  for (const auto* body : {&ground, &gate, &goal, &crate})
    if (!*body) fail(body->error());

  // With `a` left empty, the gate hangs on the world. A motor with no speed is a stiff hinge.
  const auto hinge = world.add_joint({.type = HingeJoint{.axis = {0, 1, 0}, .limits = {0, 1.5f}},
                                      .b = *gate,
                                      .anchor = {-7, 0.6f, -1},
                                      .motor = {.max_force = 100}});
  if (!hinge) fail(hinge.error());

  for (int frame = 0; frame < 180; ++frame) {
    if (auto stepped = world.step(1.0f / 60); !stepped) fail(stepped.error());
    for (const OverlapEvent& overlap : world.events().overlaps)
      if (overlap.began && overlap.what == *crate) std::printf("the crate is in the goal; ");
  }

  const Vec3 above = world.body(*crate)->position + Vec3{0, 10, 0};
  const auto hits = world.cast_ray({.origin = above, .direction = {0, -1, 0}});
  if (!hits) fail(hits.error());
  if (hits->empty() || hits->front().what != *crate) fail({"the ray missed the crate"});
  std::printf("its top is at %.1f m; the gate stands at %.1f rad\n", hits->front().position.y,
              world.joint(*hinge)->position);
}
