// Fields: effects applied to whatever is inside a region, for a time.
#pragma once

#include <cstdint>
#include <limits>
#include <rubble/math.hpp>
#include <rubble/result.hpp>
#include <variant>

namespace rubble {

/// A part of the world. The default one is everywhere.
struct Region {
  enum class Kind : uint8_t { Everywhere, Box, Sphere, HalfSpace };

  Kind kind = Kind::Everywhere;
  Transform pose{};  ///< A half-space is everything below y = 0 in this frame.
  Vec3 size{};       ///< Of a box, from face to face.
  float radius = 0;  ///< Of a sphere.

  static Region box(Vec3 size, Vec3 position = {}, Quat rotation = {}) {
    return {.kind = Kind::Box, .pose = {position, rotation}, .size = size};
  }
  static Region sphere(float radius, Vec3 position = {}) {
    return {.kind = Kind::Sphere, .pose = {position}, .radius = radius};
  }
  static Region below(float height) { return {.kind = Kind::HalfSpace, .pose = {{0, height, 0}}}; }
};

/// Holds still every piece that reaches into the region, and so whatever is bonded to it.
struct Anchor {};

/// In newtons, once on each body, shared by mass among its pieces in the region.
struct Force {
  Vec3 value;
};

/// In m/s², whatever the size of the body.
struct Acceleration {
  Vec3 value;
};

/// Puts bodies that move slower than this to sleep.
struct Sleep {
  float speed = 0.2f;  ///< m/s
};

/// Removes bodies and pieces from the world.
struct Kill {};

using Effect = std::variant<Anchor, Force, Acceleration, Sleep, Kill>;

/// Apart from an anchor, a field takes a body or a piece by its centre of mass.
struct Field {
  Effect effect{};
  Region region{};
  double start = 0;  ///< In seconds of the world's time.
  double end = std::numeric_limits<double>::infinity();
};

/// Checks that numbers are finite, sizes positive, and that the field does not end before it
/// starts.
Result<void> validate(const Field& field);

}  // namespace rubble
