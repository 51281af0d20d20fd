// Checks a collection's geometry, trusting nothing about how it was made.
#pragma once

#include <rubble/collection.hpp>
#include <rubble/executor.hpp>
#include <vector>

namespace rubble {

struct Examination {
  /// Those with an edge that is not run along equally often in both directions.
  std::vector<uint32_t> open_pieces;
  double enclosed_volume = 0;  ///< Inside the pieces' surfaces; m³.
  /// The most that a piece's enclosed and stored volumes differ, as a share of the stored one.
  double volume_error = 0;

  uint32_t flat_hulls = 0;  ///< The solver refuses these.
  uint32_t most_hulls = 0;  ///< Of one piece.
  uint32_t most_hull_vertices = 0;
  double hull_volume = 0;  ///< m³
  // These two are found by search, and may be low by a tenth or by 0.11% of the diagonal.
  double stand_off = 0;  ///< The furthest that a hull's surface is outside its piece; m.
  double shortfall = 0;  ///< The furthest that a piece's surface is outside its hulls; m.
  double overlap = 0;    ///< The longest move that any two hulls need to come apart; m.
};

/// A piece without triangles is left out of all that needs its surface, and an open one out of
/// `stand_off`. The result is the same for any executor.
Examination examine(const Collection& collection, Executor* executor = nullptr);

}  // namespace rubble
