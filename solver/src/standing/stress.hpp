// The stresses on a bond's face, and how near they are to breaking it.
#pragma once

#include <algorithm>

#include "breaking/fabric.hpp"
#include "standing/screw.hpp"

namespace rubble::standing {

/// Pa
struct Stress {
  float normal = 0;   ///< The mean; positive if it pulls.
  float bending = 0;  ///< What the worst edge has on top of that.
  float shear = 0;

  float tension() const { return std::max(normal + bending, 0.0f); }
  float compression() const { return std::max(bending - normal, 0.0f); }

  /// As a share of what would break the bond.
  float load_on(const breaking::Fabric::Seam& seam, float damage) const {
    constexpr float kInternalFriction = 0.7f, kLeastLeft = 1e-6f;
    const float left = std::max(1 - damage, kLeastLeft);
    return std::max({tension() / (left * seam.tension), compression() / (left * seam.compression),
                     shear / (left * seam.shear + kInternalFriction * std::max(-normal, 0.0f))});
  }

  /// Whether a crack could bear it: pressed shut, with neither sliding nor tipping over its edge.
  /// A crack is rough, so its friction is 1.
  bool suits_crack() const { return shear <= -normal && bending <= -3 * normal; }
};

struct BondStress {
  uint32_t bond;
  Stress stress;
};

/// `shift` and `turn` are the second piece's relative to the first, at the bond's centre.
inline Stress stress_of(const Bond& bond, float stiffness, Vec3 shift, Vec3 turn) {
  const float modulus = stiffness / bond.area, opening = dot(shift, bond.normal);
  const Vec3 slope = cross(bond.normal, turn);
  const float twist = std::abs(dot(turn, bond.normal)) * std::sqrt(2 * trace(bond.spread));
  return {modulus * opening,
          modulus * std::sqrt(std::max(3 * dot(slope, bond.spread * slope), 0.0f)),
          modulus * (length(shift - bond.normal * opening) + twist)};
}

}  // namespace rubble::standing
