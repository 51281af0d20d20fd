#include <rubble/fracture.hpp>

#include "core/stopwatch.hpp"
#include "cut_pieces.hpp"
#include "finish/interior.hpp"
#include "finish/roughen.hpp"
#include "fracture_cache.hpp"
#include "hulls/hulls.hpp"
#include "patterns/cells.hpp"
#include "repair/repair.hpp"

namespace rubble {
namespace cutting {
namespace {

constexpr size_t kMostSites = 500'000;  // They take some 5 GB.

Result<void> validate(const FractureOptions& options) {
  const size_t count = options.sites.empty() ? options.pieces : options.sites.size();
  if (count < 1 || count > kMostSites)
    return Error{"the number of " + std::string(options.sites.empty() ? "pieces" : "sites") +
                 " must be from 1 to " + std::to_string(kMostSites) + ", not " +
                 std::to_string(count)};
  for (size_t i = 0; i < options.sites.size(); ++i)
    if (!is_finite(options.sites[i]))
      return Error{"site " + std::to_string(i + 1) + " is not finite"};
  if (const auto valid = validate_interior(options.interior); !valid) return valid.error();
  if (const auto valid = validate_roughness(options.roughness); !valid) return valid.error();
  return validate_pattern(options);
}

Result<Collection> compute(const Mesh& mesh, const FractureOptions& options, const Job& job,
                           FractureReport& report) {
  Stopwatch watch;
  const Result<Repaired> repaired = repair(mesh, options, job);
  if (!repaired) return repaired.error();
  report.repairs = repaired->steps;
  report.repair_ms = watch.lap_ms();

  Result<CollectionData> data =
      cut_pieces(repaired->mesh ? *repaired->mesh : mesh, options, job, report);
  if (!data) return data.error();

  watch.lap_ms();
  if (const auto hulls = add_hulls(*data, options, job); !hulls) return hulls.error();
  report.hulls_ms = watch.lap_ms();
  roughen(*data, options, job);
  return Collection::create(*std::move(data));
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

}  // namespace rubble
