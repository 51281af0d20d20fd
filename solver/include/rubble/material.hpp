#pragma once

#include <rubble/result.hpp>

namespace rubble {

/// What something is made of. The defaults are concrete's.
struct Material {
  float density = 2400;  ///< kg/m³
  float friction = 0.6f;
  float restitution = 0;

  // What a destructible's bonds can bear, in pascals.
  float tension = 3e6f;
  float shear = 6e6f;
  float compression = 30e6f;
  float young_modulus = 30e9f;  ///< Pa

  /// The torque against rolling, over the load times the radius: about 0.01 for a tyre on a road.
  float rolling_resistance = 0;

  friend bool operator==(const Material&, const Material&) = default;
};

/// Checks that every number is finite and in its range.
Result<void> validate(const Material& material);

namespace materials {
inline constexpr Material concrete{};
}  // namespace materials

}  // namespace rubble
