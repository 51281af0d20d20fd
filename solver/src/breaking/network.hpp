// A collection as rigid pieces joined by springs on their shared faces: Kawai's rigid-body-spring
// model of a brittle solid.
#pragma once

#include <array>
#include <cstdint>
#include <rubble/collection.hpp>
#include <rubble/math.hpp>
#include <span>
#include <vector>

#include "breaking/fabric.hpp"
#include "cube_root.hpp"

namespace rubble::breaking {

/// Waves run with this share of the real Young's modulus, and so take a third of the steps.
inline constexpr float kSoftening = 0.1f;
/// Springs are damped by being measured this many time steps ahead.
inline constexpr float kLookAhead = 0.3f;

/// A piece, in the collection's frame.
struct Node {
  Vec3 center;
  float mass = 0;
  Mat3 inertia, inverse_inertia;
  float radius = 0;  ///< Of a sphere about `center` that holds the piece.
  float give = 0;    ///< How far its most brittle spring stretches before it breaks; m.
  Range hulls;       ///< Of the collection.
  Range bonds;       ///< Rows of Network::bonds_by_piece.
};

/// A bond, in the collection's frame.
struct Spring {
  std::array<uint32_t, 2> pieces{};
  Vec3 center, normal;
  float area = 0;
  float stiffness = 0;  ///< N/m
  Mat3 rocking;         ///< The moment for a relative rotation, divided by the stiffness; m².
  // Each strength, as the relative displacement that reaches it; m.
  float tension = 0, shear = 0, compression = 0;

  uint32_t other(uint32_t piece) const { return pieces[0] == piece ? pieces[1] : pieces[0]; }
};

/// Immutable, so that instances of one collection in one material can share it.
struct Network {
  Network(const Collection& collection, const Fabric& fabric);

  std::span<const uint32_t> bonds_of(uint32_t piece) const {
    return nodes[piece].bonds.of(bonds_by_piece);
  }

  std::vector<Node> nodes;      ///< One for each piece.
  std::vector<Spring> springs;  ///< One for each bond.
  std::vector<uint32_t> bonds_by_piece;

  float density = 0;      ///< kg/m³
  float modulus = 0;      ///< Softened; Pa.
  float tension = 0;      ///< Pa
  float compression = 0;  ///< Pa
  float wave_speed = 0;   ///< m/s
  float time_step = 0;    ///< No longer step is sure to be stable; s.
  /// A face that is stopped from this speed feels the tensile strength; m/s.
  float critical_speed = 0;
};

/// Stays positive definite in floats, even for a needle.
Mat3 invert_inertia(const Mat3& inertia);

}  // namespace rubble::breaking
