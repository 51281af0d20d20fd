#include "cut_pieces.hpp"

#include "core/stopwatch.hpp"
#include "pieces/attributes.hpp"
#include "pieces/bonds.hpp"
#include "sites/spread.hpp"
#include "solid/fence.hpp"

namespace rubble::cutting {
namespace {

// Of the pieces' area, the share that may fold over. Rounding alone folds far less.
constexpr double kMostFolded = 2e-5;
constexpr double kFenceRadius = 64;  // In the cut's tolerances.

std::string passes_through_itself(Vec3d where) {
  return "the mesh passes through itself near " + to_text(where);
}

/// The pieces are closed whatever the surface does, but where it passes through itself they may
/// overlap, fold or be inside out.
Result<void> check_soundness(const Cut& cut, const Shells& shells, const CollectionData& data,
                             FractureReport& report) {
  const auto refusal = [&](Vec3d where) {
    return Error{passes_through_itself(cut.overlap.value_or(where)) +
                 ", so it has no clear inside to cut: make a union of its parts first"};
  };
  double area = 0;
  for (const Shell& shell : shells.all) area += shell.area;
  if (2 * cut.folded_area > kMostFolded * area) return refusal(cut.worst_fold);
  for (const Piece& piece : data.pieces)
    if (!(piece.volume > 0 && piece.gyration.x.x > 0 && determinant(Mat3d(piece.gyration)) > 0 &&
          piece.gyration.y.y > 0))
      return refusal(Vec3d(piece.center));
  if (cut.overlap)
    report.warnings.push_back(passes_through_itself(*cut.overlap) + "; pieces overlap there");
  return {};
}

}  // namespace

Result<CollectionData> cut_pieces(const Mesh& source, const FractureOptions& options,
                                  const Job& job, FractureReport& report) {
  Stopwatch watch;
  Result<Solid> solid = make_solid(source);
  if (!solid) return solid.error();
  report.repair_ms += watch.lap_ms();

  job.report("sites", 0);
  const std::vector<Vec3d> sites = options.sites.empty()
                                       ? spread_sites(*solid, options.pieces, options.seed, job)
                                       : options.sites;
  if (sites.empty()) return Error{"the mesh encloses no volume in which to put sites"};
  job.report("sites", 1);
  report.sites_ms += watch.lap_ms();

  job.report("cut", 0);
  Result<Cut> cut = cut_solid(*solid, sites, job);
  if (!cut) return cut.error();
  std::optional<Mesh> refined;
  if (!cut->cut_saddles.empty()) {
    // A fin reaches no further than its saddle's triangles, so make those tiny and cut again.
    refined = fenced(source, cut->cut_saddles, kFenceRadius * cut->tolerance);
    solid = make_solid(*refined);
    if (!solid) return solid.error();
    cut = cut_solid(*solid, sites, {job.executor});
    if (!cut) return cut.error();
  }
  const Mesh& mesh = refined ? *refined : source;
  job.report("cut", 0.65f);
  const Shells shells = find_shells(*cut, job);
  const Grouping grouping = group_shells(*cut, shells);
  job.report("cut", 0.75f);
  const Shading shading = shade(mesh, *solid);
  CollectionData data = make_surfaces(mesh, *solid, shading, *cut, shells,
                                      lay_out(*solid, shading, *cut, shells, grouping, job), job);
  if (const auto sound = check_soundness(*cut, shells, data, report); !sound) return sound.error();
  data.bonds = make_bonds(*cut, shells, grouping);
  report.merged_slivers += grouping.merged_slivers;
  job.report("cut", 1);
  report.cut_ms += watch.lap_ms();

  return data;
}

}  // namespace rubble::cutting
