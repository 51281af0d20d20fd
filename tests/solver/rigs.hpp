// Jointed things to test, and their energy.
#pragma once

#include "stage.hpp"

namespace rubble::test {

inline JointId join(World& world, const JointOptions& options) {
  return must(world.add_joint(options));
}

inline JointState state(const World& world, JointId joint) { return must(world.joint(joint)); }

/// A box's moments of inertia for each kilogram.
inline Vec3 gyration_of(Vec3 size) {
  const Vec3 s = multiply(size, size) / 12;
  return {s.y + s.z, s.z + s.x, s.x + s.y};
}

inline Vec3 angular_momentum(const BodyState& body, Vec3 gyration) {
  return body.rotation * multiply(gyration, inverse(body.rotation) * body.angular_velocity) *
         body.mass;
}

inline double kinetic_energy(const BodyState& body, Vec3 gyration) {
  return (body.mass * length_squared(body.velocity) +
          dot(angular_momentum(body, gyration), body.angular_velocity)) /
         2;
}

/// A ball on a straight chain, `angle` from hanging down.
struct WreckingBall {
  enum class Links { Ball, Hinge, Rod, Rope };
  struct Options {
    Links links = Links::Ball;
    int count = 20;
    float link_mass = 10, ball_mass = 3000, angle = 1, length = 8;
    Vec3 top{0, 10, 0};
  };
  static constexpr float kRadius = 0.5f;

  WreckingBall(World& world, const Options& options) : world(world), options(options) {
    const Quat tilt = about({0, 0, 1}, options.angle);
    const Vec3 down = tilt * Vec3{0, -1, 0};
    const float pitch = options.length / float(options.count);
    const bool beads = options.links == Links::Rod || options.links == Links::Rope;
    size = {0.08f, beads ? 0.08f : pitch, 0.08f};
    BodyId above;
    for (int i = 0; i <= options.count; ++i) {
      const Vec3 anchor = options.top + down * (pitch * float(i));
      const bool last = i == options.count;
      const Vec3 center = anchor + down * (last    ? (beads ? pitch : kRadius)
                                           : beads ? pitch
                                                   : pitch / 2);
      const float volume = last ? 4.18879f * kRadius * kRadius * kRadius : size.x * size.y * size.z;
      bodies.push_back(add(
          world, {.shape = last ? Shape{Sphere{kRadius}} : Shape{Box{size}},
                  .material = {.density = (last ? options.ball_mass : options.link_mass) / volume},
                  .position = center,
                  .rotation = tilt,
                  .filter = {.layers = 2, .collides_with = 1}}));
      JointType type = BallJoint{};
      if (options.links == Links::Hinge) type = HingeJoint{{0, 0, 1}};
      if (options.links == Links::Rod) type = DistanceJoint{center, Limit{pitch, pitch}};
      if (options.links == Links::Rope) type = DistanceJoint{center, Limit{0, pitch}};
      joints.push_back(
          join(world, {.type = type, .a = above, .b = bodies.back(), .anchor = anchor}));
      above = bodies.back();
    }
    reach = length(ball().position - options.top);
  }

  BodyState ball() const { return state(world, bodies.back()); }
  /// As a share of the length.
  float stretch() const { return length(ball().position - options.top) / reach - 1; }
  /// Above that of the ball hanging still, and as a share of what it has when held out level.
  double energy() const {
    double sum = 0;
    for (const BodyId id : bodies) {
      const BodyState body = state(world, id);
      const Vec3 gyration =
          id == bodies.back() ? Vec3{1, 1, 1} * (0.4f * kRadius * kRadius) : gyration_of(size);
      sum +=
          kinetic_energy(body, gyration) + body.mass * kGravity * (body.position.y - options.top.y);
    }
    return 1 + sum / (options.ball_mass * kGravity * reach);
  }

  World& world;
  Options options;
  Vec3 size;
  float reach = 0;
  std::vector<BodyId> bodies;
  std::vector<JointId> joints;
};

}  // namespace rubble::test
