// Judges a collection from its stored floats alone, with no code of the cutter's.
#pragma once

#include <rubble/collection.hpp>
#include <string>

namespace rubble::test {

struct PieceMeasure {
  bool closed = false;
  double volume = 0, area = 0, interior_area = 0;
  double folded_area = 0;  ///< Of neighbouring triangles that lie back to back.
  Vec3d center;            ///< Of mass, in the piece's frame.
};

PieceMeasure measure_piece(const Collection& collection, uint32_t piece);

/// What is wrong with the pieces, or nothing. They must be closed, positive and unfolded, add up
/// to `volume`, and agree with their stored volumes, hulls and bonds.
std::string faults_of(const Collection& collection, double volume, double most_folded = 1e-4);

}  // namespace rubble::test
