#pragma once

#include "baseline.hpp"
#include "judge.hpp"
#include "solids.hpp"
#include "support/catch.hpp"

namespace rubble::test {

inline void check_none(const std::string& faults) {
  INFO(faults);
  CHECK(faults.empty());
}

/// Fractures a mesh, and checks that the judge finds no fault.
inline Collection sound_fracture(const Mesh& mesh, const FractureOptions& options,
                                 FractureReport* report = nullptr) {
  Collection collection = must(fracture(mesh, options, {.report = report}));
  check_none(faults_of(collection, std::abs(volume_of(mesh))));
  return collection;
}

/// Checks each piece's volume, area and centre against the island that CGAL finds in its place.
inline void check_against_cgal(const Mesh& mesh, uint32_t count, uint64_t seed) {
  const std::vector<Vec3d> sites = baseline::random_sites(mesh, count, seed);
  FractureReport report;
  const Collection collection = sound_fracture(mesh, {.sites = sites}, &report);
  std::vector<baseline::Island> left;
  for (const auto& cell : baseline::cut(mesh, sites))
    left.insert(left.end(), cell.begin(), cell.end());
  REQUIRE(left.size() == collection.pieces().size() + report.merged_slivers);

  std::vector<baseline::Island> matches;
  for (const Piece& piece : collection.pieces()) {
    const auto match = std::min_element(left.begin(), left.end(), [&](auto& a, auto& b) {
      return length(a.center - Vec3d(piece.center)) < length(b.center - Vec3d(piece.center));
    });
    matches.push_back(*match);
    left.erase(match);
  }
  double sliver_volume = 0, sliver_area = 0;  // Any piece may have taken these in.
  for (const baseline::Island& sliver : left) {
    CHECK(sliver.volume < 1e-4 * collection.volume() / count);
    sliver_volume += sliver.volume;
    sliver_area += sliver.area;
  }
  const double size = length(bounds_of(mesh).size());
  uint32_t hosts = 0;
  for (uint32_t i = 0; i < matches.size(); ++i) {
    INFO("piece " << i);
    const PieceMeasure ours = measure_piece(collection, i);
    const baseline::Island& theirs = matches[i];
    const double volume_error = std::abs(ours.volume - theirs.volume) - 1e-7 * size * theirs.area;
    const double area_error =
        std::abs(ours.area - theirs.area) - 1e-5 * size * std::sqrt(theirs.area);
    CHECK(volume_error <= sliver_volume);
    CHECK(area_error <= sliver_area);
    hosts += volume_error > 0 || area_error > 0;
    CHECK(length(Vec3d(collection.pieces()[i].center) - theirs.center) <
          size * (1e-6 + sliver_volume / theirs.volume));
  }
  CHECK(hosts <= report.merged_slivers);
}

}  // namespace rubble::test
