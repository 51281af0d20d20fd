// Fields: effects applied to whatever is inside a region, for a time.
#pragma once

#include <cstdint>
#include <limits>
#include <rubble/math.hpp>
#include <rubble/region.hpp>
#include <rubble/result.hpp>
#include <rubble/value.hpp>
#include <variant>

namespace rubble {

/// Holds still every piece that reaches into the region, and so whatever is bonded to it.
struct Anchor {};

/// Frees every piece that reaches into the region from the anchors that hold it.
struct Release {};

/// In newtons, once on each body, shared by mass among its pieces in the region.
struct Force {
  VectorValue value{};
};

/// In m/s², whatever the size of the body.
struct Acceleration {
  VectorValue value{};
};

/// In N·m, shared as a force is.
struct Torque {
  VectorValue value{};
};

/// In N·s, shared as a force is. It always fires once.
struct Impulse {
  VectorValue value{};
};

/// Sets the velocity of a body's centre of mass, in m/s.
struct LinearVelocity {
  VectorValue value{};
};

/// Sets a body's spin, in rad/s.
struct AngularVelocity {
  VectorValue value{};
};

/// Spin, and velocity relative to the wind, fall as exp(-rate × time).
struct Drag {
  ScalarValue rate = 1;  ///< 1/s
  VectorValue wind{};    ///< m/s
};

/// Breaks the bonds whose remaining tensile strength is no more than this.
struct Strain {
  ScalarValue stress = 1e15f;  ///< Pa; by default, enough for any bond that is breakable.
};

/// Wears bonds down, and breaks those that have no strength left.
struct Decay {
  ScalarValue rate = 1;  ///< The share of its full strength that a bond loses in a second.
};

/// Puts bodies that move slower than this to sleep.
struct Sleep {
  ScalarValue speed = 0.2f;  ///< m/s
};

/// Takes bodies that move slower than this out of the simulation. They stay where they are, fixed
/// and on no layer.
struct Disable {
  ScalarValue speed = 1e9f;  ///< m/s
};

/// Removes bodies and pieces from the world.
struct Kill {};

/// Gives bodies these members of their Filter, which they keep when they leave.
struct CollisionGroup {
  uint32_t layers = 1;
  uint32_t collides_with = ~0u;
};

/// Breaks bonds around the origin of the field's frame, then throws whatever is loose. It always
/// fires once. With x = 1 - distance / radius, the stress is `pressure` x² and the throw `speed` x.
struct Explosion {
  float radius = 2;       ///< m
  float speed = 15;       ///< m/s
  float pressure = 3e8f;  ///< Pa
};

using Effect =
    std::variant<Anchor, Force, Acceleration, Sleep, Kill, Release, Torque, Impulse, LinearVelocity,
                 AngularVelocity, Drag, Strain, Decay, Disable, CollisionGroup, Explosion>;

/// Apart from an anchor and a release, a field takes a body, a piece or a bond by its centre.
struct Field {
  Effect effect{};
  Region region{};
  double start = 0;  ///< In seconds of the world's time. A field that is added later begins then.
  double end = std::numeric_limits<double>::infinity();
  /// It acts in one step only, after which its handle is stale. Not for an anchor, a sleep, or an
  /// effect that builds up with time.
  bool once = false;
  ScalarValue where = 1;  ///< It leaves alone whatever is where this is not above zero.

  // Its frame when it begins, which carries its region and its values.
  Vec3 position{};
  Quat rotation{};
  Vec3 velocity{};
  Vec3 angular_velocity{};  ///< rad/s
};

/// Checks that numbers are finite, sizes positive, and that the field does not end before it
/// starts.
Result<void> validate(const Field& field);

}  // namespace rubble
