// Lays the grain of wood through its pieces.
//
// Faces lie at all angles, so no law of the angle alone can make wood both strong along its grain
// and easy to split: a cut either way finds faces of every kind. So the pieces are sorted into
// strands, a piece or two thick, that run with the grain. Fibres cross only the bonds in a strand.
#pragma once

#include <span>
#include <vector>

#include "breaking/makeup.hpp"

namespace rubble::breaking {

class Fibres {
 public:
  /// Only the first `authored` pieces, and the bonds between them, shape the grain.
  Fibres(const Collection& collection, const Makeup& makeup, uint32_t authored);

  /// A unit vector, for a piece whose material has a grain.
  Vec3 direction(uint32_t piece) const { return pieces_[piece].direction; }
  /// How much closer than in the wood the fibres lie that pass from one piece into another: zero
  /// between strands, and 1 where no face of either piece slants out of their strand.
  float crowding(uint32_t a, uint32_t b) const;

 private:
  static constexpr uint32_t kNoStrand = ~0u;
  struct Place {
    Vec3 direction;
    uint32_t strand = kNoStrand;
    float crowding = 1;  // Its fibres all leave it through the faces that are in its strand.
  };

  void lay_strands(std::span<const Piece> pieces, std::span<uint32_t> timber, Vec3 direction);
  void crowd(std::span<const Bond> bonds);

  std::vector<Place> pieces_;  // Empty if no material has a grain.
  uint32_t strand_count_ = 0;
};

}  // namespace rubble::breaking
