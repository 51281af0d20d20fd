#include <rubble/fracture.hpp>

#include "core/stopwatch.hpp"
#include "fracture_cache.hpp"
#include "pieces/attributes.hpp"
#include "pieces/bonds.hpp"
#include "pieces/hulls.hpp"
#include "repair/repair.hpp"
#include "sites/spread.hpp"
#include "solid/fence.hpp"

namespace rubble {
namespace cutting {
namespace {

constexpr size_t kMostSites = 500'000;  // They take some 5 GB.
// Of the pieces' area, the share that may fold over. Rounding alone folds far less.
constexpr double kMostFolded = 2e-5;
constexpr double kFenceRadius = 64;  // In the cut's tolerances.

Result<void> validate(const FractureOptions& options) {
  const size_t count = options.sites.empty() ? options.pieces : options.sites.size();
  if (count < 1 || count > kMostSites)
    return Error{"the number of " + std::string(options.sites.empty() ? "pieces" : "sites") +
                 " must be from 1 to " + std::to_string(kMostSites) + ", not " +
                 std::to_string(count)};
  for (size_t i = 0; i < options.sites.size(); ++i)
    if (!is_finite(options.sites[i]))
      return Error{"site " + std::to_string(i + 1) + " is not finite"};
  return {};
}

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

Result<Collection> compute(const Mesh& given, const FractureOptions& options, const Job& job,
                           FractureReport& report) {
  Stopwatch watch;
  const Result<Repaired> repaired = repair(given, 0, false, job);
  if (!repaired) return repaired.error();
  report.repairs = repaired->steps;
  const Mesh& source = repaired->mesh ? *repaired->mesh : given;
  Result<Solid> solid = make_solid(source);
  if (!solid) return solid.error();
  report.repair_ms = watch.lap_ms();

  job.report("sites", 0);
  const std::vector<Vec3d> sites = options.sites.empty()
                                       ? spread_sites(*solid, options.pieces, options.seed, job)
                                       : options.sites;
  if (sites.empty()) return Error{"the mesh encloses no volume in which to put sites"};
  job.report("sites", 1);
  report.sites_ms = watch.lap_ms();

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
  report.merged_slivers = grouping.merged_slivers;
  job.report("cut", 1);
  report.cut_ms = watch.lap_ms();

  if (const auto hulls = add_hulls(*cut, shells, grouping, data, job); !hulls) return hulls.error();
  report.hulls_ms = watch.lap_ms();
  return Collection::create(std::move(data));
}

Result<Collection> recall_or_compute(const Mesh& mesh, const FractureOptions& options,
                                     const FractureContext& context, FractureReport& report) {
  if (const auto valid = validate(options); !valid) return valid.error();
  if (const auto valid = rubble::validate(mesh); !valid) return valid.error();
  const Job job{context.executor.get(), context.progress};
  if (context.cache_folder.empty()) return compute(mesh, options, job, report);

  const CacheEntry entry(context.cache_folder, mesh, options);
  if (std::optional<Collection> known = entry.load(report)) return *std::move(known);
  Result<Collection> collection = compute(mesh, options, job, report);
  if (!collection) return collection;
  if (const auto saved = entry.save(*collection, report); !saved)
    report.warnings.push_back("cannot write to the fracture cache: " + saved.error().message);
  return collection;
}

}  // namespace
}  // namespace cutting

Result<Collection> fracture(const Mesh& mesh, const FractureOptions& options,
                            const FractureContext& context) try {
  FractureReport unwanted;
  FractureReport& report = context.report ? *context.report : unwanted;
  report = {};
  return cutting::recall_or_compute(mesh, options, context, report);
} catch (const cutting::Cancelled&) {
  return Error{"the fracture was cancelled"};
} catch (const std::bad_alloc&) {
  return Error{"not enough memory to fracture the mesh: ask for fewer pieces"};
} catch (const std::exception& error) {
  return Error{std::string("the fracture failed: ") + error.what()};
}

Result<MeshDiagnosis> diagnose(const Mesh& mesh) try {
  if (const auto valid = validate(mesh); !valid) return valid.error();
  cutting::Surface surface = cutting::weld(mesh);
  const cutting::EdgeFaults faults = cutting::link_edges(surface);
  return MeshDiagnosis{faults.open.count, faults.non_manifold.count, faults.misoriented.count,
                       cutting::count_components(surface), surface.volume()};
} catch (const std::bad_alloc&) {
  return Error{"not enough memory to examine the mesh"};
}

}  // namespace rubble
