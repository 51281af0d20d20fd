// Jobs that turn one file into another.
#include <array>
#include <rubble/export.hpp>

#include "bake/jobs.hpp"
#include "core/stopwatch.hpp"
#include "job.hpp"

namespace rubble::baking {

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
    const Result<Mesh> imported = load_mesh(input, task.importing, context);
    if (!imported) return imported.error();
    summary.import_ms = total.elapsed_ms();

    const Result<Collection> collection =
        fracture_mesh(*imported, input.string(), *options, context, summary.report);
    if (!collection) return collection.error();
    summary.pieces = collection->pieces().size();
    summary.bonds = collection->bonds().size();
    summary.volume = collection->volume();

    const Stopwatch writing;
    if (auto going = advance(context, "write", 0); !going) return going.error();
    if (auto saved = save_collection(*collection, output); !saved) return saved.error();
    summary.write_ms = writing.elapsed_ms();
    summary.total_ms = total.elapsed_ms();
    return summary;
  });
}

Result<void> export_file(const std::filesystem::path& input, const std::filesystem::path& output,
                         const JobContext& context) {
  return guarded(input, [&]() -> Result<void> {
    if (auto usable = check_output(output, std::array{input}); !usable) return usable;
    const ExportOptions options{.progress = context.progress};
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
