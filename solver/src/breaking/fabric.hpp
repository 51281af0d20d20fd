// What each piece and bond of a destructible is made of, in real units.
#pragma once

#include <rubble/collection.hpp>
#include <rubble/destructible.hpp>
#include <span>
#include <vector>

namespace rubble::breaking {

/// Immutable, so that like instances of one collection can share it.
struct Fabric {
  /// A bond, with its grain, zones and level taken into account.
  struct Seam {
    float stiffness = 0;                            ///< N/m
    float tension = 0, shear = 0, compression = 0;  ///< Pa; infinite if it is unbreakable.
    float factor = 1;  ///< That of its zones and level, which is in the strengths already.

    bool is_breakable() const { return tension < kUnbreakable; }
  };

  Fabric() = default;
  /// The options must be valid, and the collection scaled. If cutting has added pieces, `origins`
  /// has for every piece the authored one that it is or was cut from.
  Fabric(const Collection& collection, const DestructibleOptions& options,
         std::span<const uint32_t> origins = {});

  const Material& material_of(uint32_t piece) const { return materials[piece_materials[piece]]; }

  std::vector<Material> materials;  ///< Each is used by some piece.
  std::vector<uint32_t> piece_materials;
  std::vector<Seam> seams;  ///< For each bond.
  /// False if damage thresholds take the place of waves and standing loads.
  bool physical = true;

  void transfer(auto& archive) { archive(materials, piece_materials, seams, physical); }
};

}  // namespace rubble::breaking
