// The inner loops of a wave, over pieces and springs in SIMD lanes.
//
// Pieces pass their motion to springs as twists about one origin, and get wrenches about it back.
// A spring then needs only the difference of two twists, and gives both pieces the same wrench.
#pragma once

#include <array>
#include <cstdint>
#include <rubble/math.hpp>
#include <span>

#include "simd.hpp"

namespace rubble::breaking {

using Row = std::array<float, kMaxLanes>;

struct VectorRows {
  Row x{}, y{}, z{};

  Vec3 get(uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
  void set(uint32_t lane, Vec3 v) { x[lane] = v.x, y[lane] = v.y, z[lane] = v.z; }
};

/// Symmetric matrices.
struct MatrixRows {
  VectorRows diagonal, across;  ///< `across` is yz, zx and xy.

  void set(uint32_t lane, const Mat3& m) {
    diagonal.set(lane, {m.x.x, m.y.y, m.z.z});
    across.set(lane, {m.y.z, m.z.x, m.x.y});
  }
};

/// An unused lane is all zeros, and stays so.
struct alignas(64) NodeBlock {
  VectorRows center;
  Row inverse_mass{};
  MatrixRows inverse_inertia;
  VectorRows velocity, spin;
  VectorRows shift, turn;
  Row radius_squared{};
  /// Its springs join the wave when it has moved by the root of this. Zero once they have.
  Row stir_squared{};
};

/// An unused lane is all zeros, and stays so.
struct alignas(64) SpringBlock {
  std::array<uint32_t, kMaxLanes> first{}, second{};  ///< Nodes.
  VectorRows center;
  MatrixRows rocking;
  Row stiffness{};
  /// Well short of breaking while its squared stretch is no more than this. Negative once broken.
  Row calm_squared{};

  // Read only for a spring that is broken or not calm.
  VectorRows normal;
  Row per_tension{}, per_shear{}, per_compression{};  ///< One over the stretch that breaks it.
  Row area{};
  Row peak{};  ///< Its greatest load so far, as a share of its strength.
};

/// A twist or a wrench, padded to be moved in one instruction: linear, 0, angular, 0.
struct alignas(32) Screw {
  std::array<float, 8> values{};
};

struct Strain {
  uint32_t breaks = 0;
  bool calm = true;  ///< No unbroken spring is near breaking.
};

/// `twists` and `wrenches` have a row for every lane of every NodeBlock.
struct Kernels {
  explicit Kernels(Simd simd);

  /// Adds the springs' pull to `wrenches`, and lists in `broken` the springs that gave way.
  Strain (*pull)(std::span<SpringBlock> springs, const Screw* twists, Screw* wrenches,
                 uint32_t* broken);
  /// Turns `wrenches` into velocity, and clears them.
  void (*kick)(std::span<NodeBlock> nodes, Screw* wrenches, float dt);
  /// Moves the nodes, and sets `twists` to where they will be after a further `look_ahead` seconds.
  /// Lists in `stirred` the nodes whose springs must now join, and returns how many there are.
  uint32_t (*drift)(std::span<NodeBlock> nodes, Screw* twists, float dt, float look_ahead,
                    uint32_t* stirred);
};

}  // namespace rubble::breaking
