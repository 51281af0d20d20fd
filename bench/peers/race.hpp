// What a peer's runner is given, and what it gives back. Poses and velocities are those of each
// body's frame in the scene file, not of its centre of mass.
#pragma once

#include <array>
#include <functional>
#include <vector>

namespace race {

using Vector = std::array<float, 3>;
using Quaternion = std::array<float, 4>;  ///< x, y, z, w

struct Material {
  float density = 2400, friction = 0.6f, restitution = 0;
};

struct State {
  Vector position{};
  Quaternion rotation{0, 0, 0, 1};
  Vector velocity{}, angular_velocity{};
  bool sleeping = false;
};

struct Body : State {
  enum class Shape { Convex, Box, Sphere, Ground };
  Shape shape = Shape::Ground;
  std::vector<Vector> points;
  Vector size{};
  float radius = 0;
  bool dynamic = false;
  Material material;
};

struct Scene {
  float dt = 0;
  Vector gravity{};
  bool sleep = true;
  std::vector<Body> bodies;  ///< The last is the ground, a plane at y = 0.
};

/// Calls its argument once for each step, and times it.
using Stepper = std::function<void(const std::function<void()>& step)>;

/// Each runner defines this: builds the world on one thread, hands its step to `run`, and returns
/// every body's final state. Throws if the solver refuses.
std::vector<State> simulate(const Scene& scene, const Stepper& run);

}  // namespace race
