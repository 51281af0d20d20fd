// Joints. Points and axes are in the world, as it is when the joint is added. Angles and travel
// are those of `b` as `a` sees it, counted from then; angles are in radians, right-handed.
#pragma once

#include <optional>
#include <rubble/body.hpp>
#include <rubble/handles.hpp>
#include <rubble/math.hpp>
#include <variant>

namespace rubble {

struct Limit {
  float low = -kUnlimited, high = kUnlimited;
};

/// Drives a joint about or along its axis. With no speed, it is friction.
struct Motor {
  float speed = 0;      ///< rad/s or m/s
  float max_force = 0;  ///< N·m or N; zero for no motor.
};

struct FixedJoint {};

/// Turns every way about the anchor.
struct BallJoint {
  Vec3 axis{0, 1, 0};
  float swing = kUnlimited;  ///< How far the two bodies' axes may lean apart.
  Limit twist{};             ///< About the axis.
};

/// Turns about the axis.
struct HingeJoint {
  Vec3 axis{0, 1, 0};
  Limit limits{};  ///< Of its angle.
};

/// Moves along the axis, without turning.
struct SliderJoint {
  Vec3 axis{0, 1, 0};
  Limit limits{};  ///< Of its travel; m.
};

/// Keeps the anchor, on `a`, at a distance from a point on `b`.
struct DistanceJoint {
  Vec3 other_anchor{};
  /// m; the present distance unless set. From zero makes a rope.
  std::optional<Limit> limits{};
};

using JointType = std::variant<FixedJoint, BallJoint, HingeJoint, SliderJoint, DistanceJoint>;

/// A joint on a piece follows it through splits. A joint goes when what it holds is removed.
struct JointOptions {
  JointType type{};
  BodyOrPiece a{}, b{};  ///< One of them may be left empty, for the world itself.
  Vec3 anchor{};
  Motor motor{};
  float break_force = kUnlimited;   ///< N
  float break_torque = kUnlimited;  ///< N·m
  bool collide = false;             ///< Whether `a` and `b` collide with each other.
};

struct JointState {
  /// A ball joint's twist, a hinge's angle, a slider's travel or a distance joint's length.
  float position = 0;
  float speed = 0;  ///< How fast that changes.
  Vec3 force;       ///< N on `b`, in the world, over the last step in which it was awake.
  Vec3 torque;      ///< N·m, likewise, about the anchor.
};

}  // namespace rubble
