#include <rubble/fracture.hpp>

#include "assemble/assemble.hpp"
#include "core/stopwatch.hpp"
#include "cut_pieces.hpp"
#include "finish/interior.hpp"
#include "finish/roughen.hpp"
#include "fracture_cache.hpp"
#include "hulls/hulls.hpp"
#include "levels/levels.hpp"
#include "patterns/cells.hpp"
#include "repair/repair.hpp"
#include "subdivide/recut.hpp"

namespace rubble {
namespace cutting {
namespace {

constexpr size_t kMostSites = 500'000;  // They take some 5 GB.
constexpr uint32_t kMostLevels = 16;

Result<void> validate(const FractureOptions& options) {
  const size_t count = options.sites.empty() ? options.pieces : options.sites.size();
  if (count < 1 || count > kMostSites)
    return Error{"the number of " + std::string(options.sites.empty() ? "pieces" : "sites") +
                 " must be from 1 to " + std::to_string(kMostSites) + ", not " +
                 std::to_string(count)};
  for (size_t i = 0; i < options.sites.size(); ++i)
    if (!is_finite(options.sites[i]))
      return Error{"site " + std::to_string(i + 1) + " is not finite"};
  if (options.levels < 1 || options.levels > kMostLevels)
    return Error{"the number of levels must be from 1 to " + std::to_string(kMostLevels) +
                 ", not " + std::to_string(options.levels)};
  if (const auto valid = validate_interior(options.interior); !valid) return valid.error();
  if (const auto valid = validate_roughness(options.roughness); !valid) return valid.error();
  if (const auto valid = validate_hull_options(options); !valid) return valid.error();
  return validate_pattern(options);
}

Result<void> add_timed_hulls(CollectionData& data, const FractureOptions& options, const Job& job,
                             FractureReport& report) {
  const Stopwatch watch;
  Result<void> added = add_hulls(data, options, job);
  report.hulls_ms += watch.elapsed_ms();
  return added;
}

/// From a mesh whose parts are the pieces already.
Result<CollectionData> ready_made(const Mesh& mesh, const FractureOptions& options, const Job& job,
                                  FractureReport& report) {
  Result<CollectionData> data =
      assemble(mesh, std::get<patterns::Parts>(options.pattern), options, job, report);
  if (!data) return data;
  if (const auto hulls = add_timed_hulls(*data, options, job, report); !hulls) return hulls.error();
  return data;
}

/// From a sound mesh to finished pieces. It is also run on each piece that is fractured again.
Result<CollectionData> cut_and_finish(const Mesh& mesh, const Solid& solid,
                                      const FractureOptions& options, const Job& job,
                                      FractureReport& report) {
  const auto* planes = std::get_if<patterns::Planes>(&options.pattern);
  Result<CollectionData> data = planes ? cut_along(*planes, mesh, solid, options, job, report)
                                       : cut_pieces(mesh, solid, options, job, report);
  if (!data) return data;
  if (const auto hulls = add_timed_hulls(*data, options, job, report); !hulls) return hulls.error();
  roughen(*data, options, job);
  clear_cracks_in_glass(*data, options.interior);
  return data;
}

Result<CollectionData> repair_and_cut(const Mesh& mesh, const FractureOptions& options,
                                      const Job& job, FractureReport& report) {
  const Stopwatch watch;
  const Result<Repaired> repaired = repair(mesh, options, job);
  if (!repaired) return repaired.error();
  report.repairs = repaired->steps;
  report.repair_ms = watch.elapsed_ms();
  return cut_and_finish(repaired->mesh ? *repaired->mesh : mesh, repaired->solid, options, job,
                        report);
}

bool is_ready_made(const FractureOptions& options) {
  return std::holds_alternative<patterns::Parts>(options.pattern);
}

Result<Collection> with_levels(Result<CollectionData> data, const FractureOptions& options,
                               const Job& job) {
  if (!data) return data.error();
  add_levels(*data, options.levels, job);
  return Collection::create(*std::move(data));
}

Result<Collection> compute(const Mesh& mesh, const FractureOptions& options, const Job& job,
                           FractureReport& report) {
  const auto stages = is_ready_made(options) ? ready_made : repair_and_cut;
  return with_levels(stages(mesh, options, job, report), options, job);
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
  if (const auto saved = entry.save(*collection, report, context.cache_limit); !saved)
    report.warnings.push_back("cannot write to the fracture cache: " + saved.error().message);
  return collection;
}

/// Calls work(report), and turns whatever it throws into an error.
template <class Work>
Result<Collection> guarded(const FractureContext& context, const Work& work) try {
  FractureReport unwanted;
  FractureReport& report = context.report ? *context.report : unwanted;
  report = {};
  return work(report);
} catch (const Cancelled&) {
  return Error{"the fracture was cancelled"};
} catch (const std::bad_alloc&) {
  return Error{"not enough memory to fracture the mesh: ask for fewer pieces"};
} catch (const std::exception& error) {
  return Error{std::string("the fracture failed: ") + error.what()};
}

}  // namespace
}  // namespace cutting

Result<Collection> fracture(const Mesh& mesh, const FractureOptions& options,
                            const FractureContext& context) {
  return cutting::guarded(context, [&](FractureReport& report) {
    return cutting::recall_or_compute(mesh, options, context, report);
  });
}

Result<Collection> refracture(const Collection& collection, std::span<const uint32_t> chosen,
                              const FractureOptions& options, const FractureContext& context) {
  using namespace cutting;
  return guarded(context, [&](FractureReport& report) -> Result<Collection> {
    if (const auto valid = cutting::validate(options); !valid) return valid.error();
    if (is_ready_made(options))
      return Error{"the parts pattern cuts nothing, so it cannot fracture a piece again"};
    const Job job{context.executor.get(), context.progress};
    return with_levels(cut_again(collection, chosen, cut_and_finish, options, job, report), options,
                       job);
  });
}

}  // namespace rubble
