// A collection as rigid pieces joined by springs on their shared faces: Kawai's rigid-body-spring
// model of a brittle solid.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <rubble/collection.hpp>
#include <rubble/math.hpp>
#include <span>
#include <utility>
#include <vector>

#include "breaking/fabric.hpp"
#include "collision/aabb_tree.hpp"
#include "core/cube_root.hpp"

namespace rubble::breaking {

/// The share of its Young's modulus that a material has in a wave. One that cracks at a small
/// strain, such as concrete, goes on to soak up energy in fine cracks, and a softer spring stands
/// for that.
float softening_of(const Material& material);

/// Springs are damped by being measured this many time steps ahead.
inline constexpr float kLookAhead = 0.3f;

/// What a blow must reach to break something.
struct Limits {
  float speed = kUnbreakable;   ///< A face that is stopped from this feels the strength; m/s.
  float stress = kUnbreakable;  ///< Pa

  void include(const Limits& other, float share = 1) {
    speed = std::min(speed, other.speed * share);
    stress = std::min(stress, other.stress * share);
  }
};

/// A piece, in the collection's frame.
struct Node {
  Vec3 center;
  float mass = 0;
  Mat3 inertia, inverse_inertia;
  float radius = 0;     ///< Of a sphere about `center` that holds the piece.
  float give = 0;       ///< No motion much under this could break a spring, here or further on; m.
  float modulus = 0;    ///< Softened; Pa.
  float hardness = 0;   ///< The modulus of its surface, under a corner or a ball; Pa.
  float impedance = 0;  ///< The stress from stopping a face, for each m/s: density × wave speed.
  float friction = 0;
  Range hulls;  ///< Of the collection.
  Range bonds;  ///< Rows of Network::bonds_by_piece.
};

/// A bond, in the collection's frame.
struct Spring {
  std::array<uint32_t, 2> pieces{};
  Vec3 center, normal;
  float area = 0;
  float stiffness = 0;  ///< N/m
  Mat3 rocking;         ///< The moment for a relative rotation, divided by the stiffness; m².
  // Each strength, as the relative displacement that reaches it; m. Infinite if unbreakable.
  float tension = 0, shear = 0, compression = 0;
  float notched = 1;  ///< The share of its strength that is left at the tip of a crack.

  uint32_t other(uint32_t piece) const { return pieces[0] == piece ? pieces[1] : pieces[0]; }
};

/// Immutable, so that instances of one collection in one material can share it.
struct Network {
  Network(const Collection& collection, const Fabric& fabric);

  std::span<const uint32_t> bonds_of(uint32_t piece) const {
    return nodes[piece].bonds.of(bonds_by_piece);
  }

  std::span<const uint32_t> neighbours_of(uint32_t piece) const {
    return nodes[piece].bonds.of(neighbours);
  }
  /// False if every bond is unbreakable, or if damage thresholds take the place of waves.
  bool can_break() const { return limits.speed < kUnbreakable; }

  std::vector<Node> nodes;      ///< One for each piece.
  std::vector<Spring> springs;  ///< One for each bond.
  std::vector<uint32_t> bonds_by_piece;
  // Copies, packed for searching.
  std::vector<uint32_t> neighbours;              ///< At the far end of each of bonds_by_piece.
  std::vector<std::pair<Vec3, float>> balls;     ///< Each node's centre and radius.
  std::optional<collision::AabbTree> ball_tree;  ///< If they are many.
  /// For each bond. Infinite too if the face is so small that its breaking would not matter.
  std::vector<Limits> bond_limits;

  Limits limits;             ///< Of its weakest bonds, while they are sound.
  float wave_speed = 0;      ///< The mean over its volume; m/s.
  float time_step = 0;       ///< No longer step is sure to be stable; s.
  float thickness = 0;       ///< The typical width of a bond's face, the narrow way; m.
  float crushing_speed = 0;  ///< Like Limits::speed, for a press on its strongest pieces; m/s.
};

/// Stays positive definite in floats, even for a needle.
Mat3 invert_inertia(const Mat3& inertia);

}  // namespace rubble::breaking
