// Checks of bonds and levels that several tests share.
#pragma once

#include <map>

#include "checks.hpp"

namespace rubble::test {

inline double distance(const Mat3& a, const Mat3& b) {
  return length(a.x - b.x) + length(a.y - b.y) + length(a.z - b.z);
}

inline uint32_t nearest_piece(const Collection& collection, Vec3 point) {
  std::vector<Vec3d> centers;
  for (const Piece& piece : collection.pieces()) centers.push_back(Vec3d(piece.center));
  return nearest_site(centers, Vec3d(point));
}

/// Checks that each piece's bonds have the area of its own interior faces.
inline void check_bonds_cover_cuts(const Collection& collection) {
  std::vector<double> bonded(collection.pieces().size());
  for (const Bond& bond : collection.bonds())
    for (const uint32_t piece : bond.pieces) bonded[piece] += bond.area;
  for (uint32_t piece = 0; piece < bonded.size(); ++piece) {
    const PieceMeasure measure = measure_piece(collection, piece);
    INFO("piece " << piece);
    CHECK(bonded[piece] == Approx(measure.interior_area).margin(2e-3 * measure.area));
  }
}

/// Checks that two collections have the same pieces and bonds, in any order. Bonds with less than
/// `least` area may be missing.
inline void check_same_bonds(const Collection& ours, const Collection& theirs, double least) {
  REQUIRE(ours.pieces().size() == theirs.pieces().size());
  std::vector<uint32_t> match;
  for (const Piece& piece : ours.pieces()) {
    match.push_back(nearest_piece(theirs, piece.center));
    CHECK(piece.volume == Approx(theirs.pieces()[match.back()].volume).epsilon(1e-3));
  }
  std::map<std::pair<uint32_t, uint32_t>, Bond> left;
  for (const Bond& bond : theirs.bonds()) left[{bond.pieces[0], bond.pieces[1]}] = bond;
  for (const Bond& bond : ours.bonds()) {
    const uint32_t a = match[bond.pieces[0]], b = match[bond.pieces[1]];
    const Bond other = std::exchange(left[std::minmax(a, b)], {});
    INFO("between " << a << " and " << b);
    CHECK(bond.area == Approx(other.area).epsilon(2e-3).margin(least));
    if (other.area < 100 * least) continue;
    const double size = std::sqrt(trace(other.spread));
    CHECK(length(bond.center - other.center) < 1e-2 * size);
    CHECK(dot(bond.normal, other.normal) * (a < b ? 1 : -1) > 0.9999);
    CHECK(distance(bond.spread, other.spread) < 2e-2 * size * size);
  }
  for (const auto& [pieces, bond] : left) CHECK(bond.area < least);
}

/// Checks that bonds within each chunk connect all of it.
inline void check_chunks_connected(const Collection& collection) {
  for (uint32_t level = 1; level < collection.level_count(); ++level) {
    std::vector<uint32_t> lowest(collection.pieces().size());
    for (uint32_t piece = 0; piece < lowest.size(); ++piece) lowest[piece] = piece;
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Bond& bond : collection.bonds()) {
        const auto [a, b] = bond.pieces;
        if (collection.chunk_of(a, level) != collection.chunk_of(b, level)) continue;
        changed |= lowest[a] != lowest[b];
        lowest[a] = lowest[b] = std::min(lowest[a], lowest[b]);
      }
    }
    uint32_t islands = 0;
    for (uint32_t piece = 0; piece < lowest.size(); ++piece) islands += lowest[piece] == piece;
    INFO("level " << level);
    CHECK(islands == collection.chunk_count(level));
  }
}

}  // namespace rubble::test
