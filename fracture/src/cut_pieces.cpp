#include "cut_pieces.hpp"

#include "core/random.hpp"
#include "core/stopwatch.hpp"
#include "patterns/cells.hpp"
#include "pieces/attributes.hpp"
#include "pieces/bonds.hpp"
#include "solid/fence.hpp"

namespace rubble::cutting {
namespace {

// Of the pieces' area, the share that may fold over. Rounding alone folds far less.
constexpr double kMostFolded = 2e-5;
constexpr double kFenceRadius = 64;    // In the cut's tolerances.
constexpr double kSliverShare = 0.02;  // Of a pattern's pieces.
constexpr int kMostCuts = 10, kMostSeeds = 3;

std::string passes_through_itself(Vec3d where) {
  return "the mesh passes through itself near " + to_text(where);
}

/// The pieces are closed whatever the surface does, but where it passes through itself they may
/// overlap, fold or be inside out.
Result<void> check_soundness(const Cut& cut, const Shells& shells, const CollectionData& data,
                             FractureReport& report) {
  const auto refusal = [&](Vec3d where) {
    return Error{passes_through_itself(cut.overlap.value_or(where)) +
                 ", in a way that repair could not mend"};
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

/// A solid, cut along some cells and gathered into pieces.
struct Division {
  /// The mesh and solid that were cut, if they are not the given ones.
  struct Fenced {
    Mesh mesh;
    Solid solid;
  };

  Cut cut;
  std::optional<Fenced> fenced{};
  Shells shells{};
  Grouping grouping{};
};

Result<Division> divide(const Mesh& mesh, const Solid& solid, const Cells& cells,
                        GroupingRules rules, const Job& job) {
  Result<Cut> cut = cut_solid(solid, cells.sites, cells.map, job);
  if (!cut) return cut.error();
  Division division{*std::move(cut)};
  if (!division.cut.cut_saddles.empty()) {
    // A fin reaches no further than its saddle's triangles, so make those tiny and cut again.
    Mesh finer = fenced(mesh, division.cut.cut_saddles, kFenceRadius * division.cut.tolerance);
    Result<Solid> finer_solid = make_solid(finer);
    if (!finer_solid) return finer_solid.error();
    cut = cut_solid(*finer_solid, cells.sites, cells.map, {job.executor});
    if (!cut) return cut.error();
    division = {*std::move(cut), Division::Fenced{std::move(finer), *std::move(finer_solid)}};
  }
  job.report("cut", 0.65f);
  division.shells = find_shells(division.cut, job);
  rules.labels = cells.labels;
  division.grouping = group_shells(division.cut, division.shells, rules);
  return division;
}

GroupingRules rules_for(const FractureOptions& options) {
  if (!options.sites.empty()) return {};
  if (!follows_count(options.pattern)) return {.sliver_share = kSliverShare};
  return {.sliver_share = kSliverShare,
          .pieces = options.pieces,
          .spare = is_regular(options.pattern) ? options.pieces / 8 : 0};
}

/// How far the pieces are from the number due, in what may be let pass. Too many can merge, which
/// only a regular pattern shows; too few cannot be mended.
double miss_of(const Grouping& grouping, const Pattern& pattern) {
  const double excess = double(grouping.found) / grouping.due - 1;
  if (excess >= 0) return is_regular(pattern) ? excess / 0.1 : 0;
  return -excess / 0.1 + (excess < -0.14 ? 1000 : 0);
}

/// Cuts again with more or fewer cells until the count is near, since only a cut tells how many
/// cells miss the solid and how many fall into islands.
Result<Division> correct_count(Division best, const Mesh& mesh, const Solid& solid,
                               const FractureOptions& options, const Job& job) {
  const Job again{job.executor, [&](std::string_view, float) {
                    return !job.progress || job.progress("cut", 0.65f);
                  }};
  double cells = options.pieces, too_few = 0, too_many = Extent::kFar;
  double wanted = double(best.grouping.due) / best.grouping.found;  // Times as many pieces.
  for (int cuts = 1; cuts < kMostCuts && miss_of(best.grouping, options.pattern) > 1; ++cuts) {
    (wanted > 1 ? too_few : too_many) = cells;
    cells *= wanted * std::sqrt(std::sqrt(wanted));  // Pieces grow more slowly than cells.
    if (cells <= too_few || cells >= too_many) cells = std::sqrt(too_few * too_many);
    const Result<Cells> plan = plan_cells(solid, options.pattern, cells, options.seed, again);
    if (!plan) break;
    Result<Division> next = divide(mesh, solid, *plan, rules_for(options), again);
    if (!next) return next.error();
    wanted = double(next->grouping.due) / next->grouping.found;
    if (miss_of(next->grouping, options.pattern) < miss_of(best.grouping, options.pattern))
      best = *std::move(next);
  }
  return best;
}

/// The inner error is that of a cut that came out unsound, which another seed may avoid.
Result<Result<CollectionData>> cut_once(const Mesh& source, const Solid& whole,
                                        const FractureOptions& options, const Job& job,
                                        FractureReport& report) {
  Stopwatch watch;
  job.report("sites", 0);
  const Result<Cells> cells =
      options.sites.empty() ? plan_cells(whole, options.pattern, options.pieces, options.seed, job)
                            : Cells{options.sites};
  if (!cells) return cells.error();
  job.report("sites", 1);
  report.sites_ms += watch.lap_ms();

  job.report("cut", 0);
  const GroupingRules rules = rules_for(options);
  Result<Division> division = divide(source, whole, *cells, rules, job);
  if (division && rules.pieces > 0)
    division = correct_count(*std::move(division), source, whole, options, job);
  if (!division) return division.error();
  job.report("cut", 0.75f);

  const auto& [cut, fenced, shells, grouping] = *division;
  const Mesh& mesh = fenced ? fenced->mesh : source;
  const Solid& solid = fenced ? fenced->solid : whole;
  const Shading shading = shade(mesh, solid);
  CollectionData data =
      make_surfaces(mesh, solid, shading, cut, shells,
                    lay_out(solid, shading, cut, shells, grouping, job), options.interior, job);
  if (const auto sound = check_soundness(cut, shells, data, report); !sound)
    return Result<CollectionData>(sound.error());
  data.bonds = make_bonds(cut, shells, grouping);
  report.merged_slivers += grouping.merged_slivers;
  job.report("cut", 1);
  report.cut_ms += watch.lap_ms();
  return Result<CollectionData>(std::move(data));
}

}  // namespace

Result<CollectionData> cut_pieces(const Mesh& source, const Solid& solid,
                                  const FractureOptions& options, const Job& job,
                                  FractureReport& report) {
  // Repair can leave a speck that crosses itself, and spoils only a cut that happens to meet it.
  FractureOptions seeded = options;
  for (int attempt = 1;; ++attempt) {
    Result<Result<CollectionData>> cut = cut_once(source, solid, seeded, job, report);
    if (!cut) return cut.error();
    if (*cut || !options.sites.empty() || attempt == kMostSeeds) return *std::move(cut);
    seeded.seed = Random(seeded.seed).bits();
  }
}

}  // namespace rubble::cutting
