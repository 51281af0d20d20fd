#pragma once

#include <cstdint>
#include <rubble/math.hpp>
#include <rubble/result.hpp>

namespace rubble {

/// What a material with fibres, such as wood, bears along them. Its other values hold across them.
struct Grain {
  float tension = 0;  ///< Pa; zero for no grain.
  float compression = 0;
  float young_modulus = 0;
  Vec3 direction{};  ///< In the collection's frame; zero for the way in which it is longest.
  friend bool operator==(const Grain&, const Grain&) = default;
};

/// What something is made of. The defaults are concrete's; <rubble/materials.hpp> has others.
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
  Grain grain{};
  /// Events carry this, to pick dust and sound by. Stock materials have tags under 100.
  uint32_t tag = 0;

  friend bool operator==(const Material&, const Material&) = default;
};

/// Checks that every number is finite and in its range.
Result<void> validate(const Material& material);

}  // namespace rubble
