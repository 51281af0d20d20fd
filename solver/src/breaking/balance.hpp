// Makes the velocities that a wave leaves obey the conservation laws.
#pragma once

#include <span>

#include "breaking/lattice.hpp"

namespace rubble::breaking {

/// A piece or a whole body, in the world's axes.
struct Mover {
  float mass = 0;
  Vec3 center;
  Mat3 inertia;
  Twist before, after;
};

/// Restores the momentum and angular momentum of movers that touched nothing else, by the least
/// change. A wave pushes where the bodies have moved to, and then puts them back, which loses some.
void restore_momentum(std::span<Mover> movers);

/// If the movers have gained kinetic energy, scales their changes back until they have not. Returns
/// the share of the changes that is left.
float limit_energy(std::span<Mover> movers);

}  // namespace rubble::breaking
