// Fields: effects applied to whatever is inside a region, for a time.
#pragma once

#include <cstdint>
#include <limits>
#include <rubble/math.hpp>
#include <rubble/region.hpp>
#include <rubble/result.hpp>
#include <variant>

namespace rubble {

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
