#include <rubble/bake.hpp>

#include "anchor_watch.hpp"
#include "assets.hpp"
#include "core/file.hpp"
#include "field_trail.hpp"
#include "job.hpp"
#include "report.hpp"
#include "runtime/take.hpp"
#include "scene_file.hpp"
#include "shape_files.hpp"
#include "simulation.hpp"

namespace rubble {
namespace baking {
namespace {

Result<void> check_outputs(const SceneFile& scene, const BakeOutputs& outputs) {
  std::vector<std::filesystem::path> taken = scene.inputs();
  if (auto usable = check_output(outputs.cache, taken, kCacheExtension); !usable) return usable;
  taken.push_back(outputs.cache);
  for (const std::filesystem::path& output : {outputs.report, outputs.trace}) {
    if (output.empty()) continue;
    if (auto usable = check_output(output, taken); !usable) return usable;
    taken.push_back(output);
  }
  return {};
}

Result<recording::Take> begin_take(const Simulation& simulation, const FieldTrail& fields,
                                   const BakeOutputs& outputs) {
  const SceneFile& scene = simulation.scene();
  CacheContents contents{.fps = scene.fps,
                         .error = outputs.error.value_or(scene.error),
                         .ground = scene.ground,
                         .fields = fields.fields()};
  for (size_t i = 0; i < scene.destructibles.size(); ++i)
    contents.destructibles.push_back(
        {scene.destructibles[i].name, simulation.roster().entries()[i].collection});
  Result<CacheWriter> writer = CacheWriter::create(outputs.cache, contents);
  if (!writer) return writer.error();
  recording::Take take(simulation.world(), std::move(*writer), scene.fps, simulation.roster());
  for (size_t i = 0; i < scene.bodies.size(); ++i) {
    const SceneFile::Body& body = scene.bodies[i];
    if (body.options.sensor) continue;
    if (auto added = take.add(body.name, simulation.bodies()[i].id, body.options.shape); !added)
      return added.error();
  }
  if (auto added = simulation.cast().add_tracks(take); !added) return added.error();
  simulation.cast().place_tracks(simulation.world(), take);
  return take;
}

/// Every file is written in full before the first takes the place of an earlier one.
Result<void> finish_together(CacheWriter& cache, Trace* trace,
                             const std::filesystem::path& report_path, const std::string& report) {
  std::vector<std::unique_ptr<OutputFile>> files;
  if (trace) {
    auto file = trace->end();
    if (!file) return file.error();
    files.push_back(std::move(*file));
  }
  if (!report_path.empty()) {
    auto file = OutputFile::create(report_path);
    if (!file) return file.error();
    if (auto written = (*file)->write(report); !written) return written;
    files.push_back(std::move(*file));
  }
  if (auto finished = cache.finish(); !finished) return finished;
  for (const std::unique_ptr<OutputFile>& file : files)
    if (auto finished = file->finish(); !finished) return finished;
  return {};
}

}  // namespace

Result<BakeSummary> record(const SceneFile& scene, const std::vector<Collection>& assets,
                           const BakeOutputs& outputs, const JobContext& context) {
  JobContext running = context;
  std::shared_ptr<Trace> trace;
  if (!outputs.trace.empty()) {
    auto file = OutputFile::create(outputs.trace);
    if (!file) return file.error();
    running.executor = trace = std::make_shared<Trace>(std::move(*file), context.executor);
  }
  Result<Simulation> simulation = Simulation::create(scene, assets, running);
  if (!simulation) return simulation.error();
  FieldTrail fields(scene);
  Result<recording::Take> take = begin_take(*simulation, fields, outputs);
  if (!take) return take.error();

  const bool wants_report = !outputs.report.empty() || outputs.report_text;
  History history;
  AnchorWatch anchors(scene);
  for (uint32_t frame = 0; frame <= scene.steps(); ++frame) {
    if (frame > 0) {
      if (auto stepped = simulation->step(trace.get(), wants_report ? &history : nullptr); !stepped)
        return at(scene.path.string() + ": step " + std::to_string(frame), stepped.error());
      anchors.check(*simulation, context);
      simulation->cast().place_tracks(simulation->world(), *take);
      if (auto followed = take->follow_step(); !followed) return followed.error();
    }
    if (wants_report) simulation->note_loads();
    if (auto added = fields.record(frame, take->writer()); !added) return added.error();
    if (auto added = take->add_frame(frame == scene.steps()); !added) return added.error();
    if (auto going = advance(context, "simulate", float(frame) / float(scene.steps())); !going)
      return going.error();
  }
  const std::string report = wants_report ? report_json(*simulation, history) : "";
  if (auto finished = finish_together(take->writer(), trace.get(), outputs.report, report);
      !finished)
    return finished.error();
  if (outputs.report_text) *outputs.report_text = report;
  return simulation->summary();
}

Result<std::vector<std::filesystem::path>> scene_inputs(const std::string& text,
                                                        const std::filesystem::path& path) {
  const Result<SceneFile> scene = parse_scene(text, path);
  if (!scene) return scene.error();
  return scene->inputs();
}

Result<BakeSummary> bake_text(const std::string& text, const std::filesystem::path& path,
                              const BakeOutputs& outputs, const JobContext& context) {
  return guarded(path, [&]() -> Result<BakeSummary> {
    Result<SceneFile> parsed = parse_scene(text, path);
    if (!parsed) return parsed.error();
    if (auto usable = check_outputs(*parsed, outputs); !usable) return usable.error();
    for (const std::string& warning : parsed->warnings) warn(context, warning);
    if (auto loaded = load_shapes(*parsed, context); !loaded) return loaded.error();
    const Result<Assets> assets = load_assets(*parsed, context);
    if (!assets) return assets.error();
    Result<BakeSummary> summary = record(*parsed, assets->collections, outputs, context);
    if (summary) summary->repairs = assets->repairs;
    return summary;
  });
}

}  // namespace baking

Result<BakeSummary> bake(const std::filesystem::path& scene, const BakeOutputs& outputs,
                         const JobContext& context) {
  const Result<std::string> text = read_file(scene, baking::kMaxSceneBytes);
  if (!text) return text.error();
  return baking::bake_text(*text, scene, outputs, context);
}

}  // namespace rubble
