// Jobs that turn one file into another.
#include <array>
#include <rubble/export.hpp>
#include <set>

#include "bake/jobs.hpp"
#include "core/stopwatch.hpp"
#include "fracture/copy_cached.hpp"
#include "job.hpp"

namespace rubble::baking {
namespace {

struct Made {
  Collection collection;
  std::optional<Mesh> mesh{};  ///< That it was made from.
};

Result<Made> from_mesh(const std::filesystem::path& path, const FractureTask& task,
                       const FractureOptions& options, const JobContext& context,
                       FractureSummary& summary) {
  if (has_extension(path, kCollectionExtension))
    return at(path.string(), {"it is fractured already; --refracture cuts chosen pieces again"});
  const Stopwatch watch;
  Result<Mesh> mesh = load_mesh(path, task.importing, context);
  if (!mesh) return mesh.error();
  summary.import_ms = watch.elapsed_ms();
  const auto collection = fracture_mesh(*mesh, path.string(), options, context, summary.report);
  if (!collection) return collection.error();
  return Made{*collection, *std::move(mesh)};
}

Result<Made> from_collection(const std::filesystem::path& path, const FractureTask& task,
                             const FractureOptions& options, const JobContext& context,
                             FractureSummary& summary) {
  if (!has_extension(path, kCollectionExtension))
    return at(path.string(), {"only a collection (.rgc) has pieces to fracture again"});
  const Stopwatch watch;
  const Result<Collection> before = load_collection(path);
  if (!before) return before.error();
  summary.import_ms = watch.elapsed_ms();

  std::set<uint32_t> chosen;
  for (const auto [first, last] : task.refracture) {
    if (last >= before->pieces().size())
      return at(path.string(), {"there is no piece " + std::to_string(last) + "; they are 0 to " +
                                std::to_string(before->pieces().size() - 1)});
    for (uint32_t piece = first; piece <= last; ++piece) chosen.insert(piece);
  }
  Result<Collection> after = refracture(*before, std::vector(chosen.begin(), chosen.end()), options,
                                        fracture_context(context, summary.report));
  for (const std::string& warning : summary.report.warnings)
    warn(context, at(path.string(), {warning}).message);
  if (!after) return at(path.string(), after.error());
  return Made{*std::move(after)};
}

}  // namespace

Result<FractureSummary> fracture_file(const std::filesystem::path& input,
                                      const std::filesystem::path& output, const FractureTask& task,
                                      const JobContext& context) {
  return guarded(input, [&]() -> Result<FractureSummary> {
    const Stopwatch total;
    const std::array inputs{input, task.recipe.sites, task.recipe.interior_texture};
    if (auto usable = check_output(output, inputs, kCollectionExtension); !usable)
      return usable.error();
    const Result<FractureOptions> options = load_options(task.recipe);
    if (!options) return options.error();

    FractureSummary summary;
    const auto make = task.refracture.empty() ? from_mesh : from_collection;
    const Result<Made> made = make(input, task, *options, context, summary);
    if (!made) return made.error();
    const auto& [collection, mesh] = *made;
    summary.pieces = collection.pieces().size();
    summary.bonds = collection.bonds().size();
    summary.volume = collection.volume();

    const Stopwatch writing;
    if (auto going = advance(context, "write", 0); !going) return going.error();
    if (!mesh || !cutting::copy_cached(context.cache_folder, *mesh, *options, output))
      if (auto saved = save_collection(collection, output); !saved) return saved.error();
    summary.write_ms = writing.elapsed_ms();
    summary.total_ms = total.elapsed_ms();
    return summary;
  });
}

Result<void> export_file(const std::filesystem::path& input, const std::filesystem::path& output,
                         const JobContext& context, ExportOptions options) {
  return guarded(input, [&]() -> Result<void> {
    if (auto usable = check_output(output, std::array{input}); !usable) return usable;
    options.progress = context.progress;
    if (has_extension(input, kCollectionExtension)) {
      const Result<Collection> collection = load_collection(input);
      return collection ? export_collection(*collection, output, options) : collection.error();
    }
    if (has_extension(input, kCacheExtension)) {
      const Result<Cache> cache = load_cache(input);
      return cache ? export_cache(*cache, output, options) : cache.error();
    }
    return at(input.string(), {"only a collection (.rgc) or a cache (.rcache) can be exported"});
  });
}

}  // namespace rubble::baking
