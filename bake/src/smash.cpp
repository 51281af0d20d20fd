#include <array>
#include <cmath>
#include <rubble/bake.hpp>
#include <system_error>
#include <viewer/html.hpp>

#include "core/file.hpp"
#include "job.hpp"
#include "scene_file.hpp"
#include "shot_text.hpp"
#include "simulation.hpp"
#include "step_times.hpp"
#include "stretch.hpp"
#include "text.hpp"

namespace rubble {
namespace baking {
namespace {

namespace fs = std::filesystem;

/// Relative, so that the two can move together, unless they share nothing but the root.
fs::path path_from(const fs::path& folder, const fs::path& file) {
  // A link keeps its own name, as the mesh's textures are looked for beside it.
  const fs::path to = fs::canonical(fs::absolute(file).parent_path()) / file.filename();
  const fs::path from = fs::canonical(folder);
  const bool related =
      from.has_relative_path() && *from.relative_path().begin() == *to.relative_path().begin();
  return related ? to.lexically_relative(from) : to;
}

/// A different scene that is there already may hold someone's edits, and so is kept.
Result<void> write_scene(const fs::path& path, const std::string& text, const JobContext& context) {
  if (const Result<std::string> old = read_file(path); old && *old != text) {
    fs::path kept = path;
    for (int number = 1; fs::exists(kept); ++number)
      kept = fs::path(path).replace_extension(std::to_string(number) + ".json");
    if (auto written = write_file(kept, *old); !written) return written;
    warn(context, "kept the earlier " + path.string() + " as " + kept.string());
  }
  return write_file(path, text);
}

Result<Collection> load_object(const fs::path& path, const ImportOptions& importing,
                               const JobContext& context, SmashSummary& summary,
                               FractureReport& report) {
  Result<Mesh> mesh = load_mesh(path, importing, context);
  if (!mesh) return mesh.error();
  summary.size = longest_side(bounds_of(*mesh));
  // One who gives a scale knows the unit.
  const float scale = summary.scale =
      importing.scale == 1 && summary.size > 0 ? smash_scale(summary.size) : 1;
  stretch(*mesh, {scale, scale, scale});
  return fracture_mesh(*mesh, path.string(), {.pieces = kSmashPieces}, context, report);
}

struct Rehearsal {
  float duration;  ///< Until nothing moves, with a short pause added; s.
  bool scattered;  ///< Whether over a tenth of the object ended well away from where it stood.
};

Result<Rehearsal> rehearse(const SceneFile& scene, const Collection& object,
                           const JobContext& context) {
  Result<Simulation> rehearsal =
      Simulation::create(scene, {object}, {.executor = context.executor});
  if (!rehearsal) return rehearsal.error();
  const World& world = rehearsal->world();
  do {
    if (auto stepped = rehearsal->step(); !stepped) return stepped.error();
  } while (world.stats().awake_bodies > 0 && world.time() < scene.duration);

  const float reach = 1.5f * longest_side(object.bounds());
  const std::span<const Transform> poses =
      world.piece_transforms(rehearsal->roster().entries()[0].id);
  double far = 0;
  for (size_t piece = 0; piece < object.pieces().size(); ++piece)
    if (length(poses[piece].position) > reach) far += object.pieces()[piece].volume;
  return Rehearsal{float(std::ceil(world.time() * 1.1 * 10) / 10), far > 0.1 * object.volume()};
}

/// The greatest load that the object's own weight puts on a bond, as a share of its strength.
Result<float> standing_load(SceneFile scene, const Collection& object, const JobContext& context) {
  constexpr float kMargin = 1000;  // So that nothing breaks meanwhile.
  scene.bodies.clear();
  scene.destructibles[0].options.zones = {{.strength = kMargin}};
  Result<Simulation> rehearsal =
      Simulation::create(scene, {object}, {.executor = context.executor});
  if (!rehearsal) return rehearsal.error();
  for (int step = 0; step < 20; ++step)
    if (auto stepped = rehearsal->step(); !stepped) return stepped.error();
  rehearsal->note_loads();
  return rehearsal->peak_loads()[0] * kMargin;
}

Result<void> add_page(SmashSummary& summary, std::string_view report, const JobContext& context) {
  if (viewer::html().empty()) {
    warn(context, viewer::kAbsent);
    summary.page.clear();
    return {};
  }
  const Result<std::vector<float>> times = step_times(report, "the bake's report");
  if (!times) return times.error();
  return export_file(summary.cache, summary.page, context, {.step_ms = *times});
}

Result<SmashSummary> smash_into(const fs::path& mesh, const fs::path& folder,
                                const ImportOptions& importing, const JobContext& context) {
  // The suffix keeps the animation's name apart from that of a .glb mesh in the same folder.
  const std::string stem = (folder / mesh.stem()).string() + "-smashed";
  SmashSummary summary{stem + ".json", stem + std::string(kCacheExtension), stem + ".glb",
                       stem + ".html"};
  for (const fs::path& output : {summary.scene, summary.cache, summary.animation, summary.page})
    if (auto usable = check_output(output, std::array{mesh}); !usable) return usable.error();

  FractureReport report;
  const Result<Collection> object = load_object(mesh, importing, context, summary, report);
  if (!object) return object.error();

  // What is simulated is read back from the text, so baking the file again gives the same bits.
  Shot shot = plan_shot(*object);
  std::string text;
  const auto draft = [&] {
    text = scene_text(path_from(folder, mesh), importing, summary.scale, shot);
    return parse_scene(text, summary.scene);
  };
  Result<SceneFile> scene = draft();
  if (!scene) return at(mesh.string() + ": cannot be put in a scene file", scene.error());
  const Result<float> load = standing_load(*scene, *object, context);
  if (!load) return load.error();
  for (const float vigour : {1.0f, 0.85f, 0.7f}) {
    shot = plan_shot(*object, vigour);
    make_stand(shot, *load);
    if (scene = draft(); !scene) return scene.error();
    const Result<Rehearsal> rehearsal = rehearse(*scene, *object, context);
    if (!rehearsal) return rehearsal.error();
    shot.duration = rehearsal->duration;
    if (!rehearsal->scattered) break;
  }
  if (scene = draft(); !scene) return scene.error();
  if (auto written = write_scene(summary.scene, text, context); !written) return written.error();

  std::string bake_report;
  const Result<BakeSummary> baked =
      record(*scene, {*object}, {.cache = summary.cache, .report_text = &bake_report}, context);
  if (!baked) return baked.error();
  summary.bake = *baked;
  for (const std::string& repair : report.repairs)
    summary.bake.repairs.push_back(at(mesh.string(), {repair}).message);
  if (auto exported = export_file(summary.cache, summary.animation, context); !exported)
    return exported.error();
  if (auto shown = add_page(summary, bake_report, context); !shown) return shown.error();
  return summary;
}

}  // namespace
}  // namespace baking

Result<SmashSummary> smash(const std::filesystem::path& mesh, const std::filesystem::path& folder,
                           const ImportOptions& importing, const JobContext& context) {
  const Result<bool> created = baking::make_folder(folder);
  if (!created) return created.error();
  auto summary =
      baking::guarded(mesh, [&] { return baking::smash_into(mesh, folder, importing, context); });
  std::error_code not_empty;
  if (!summary && *created) std::filesystem::remove(folder, not_empty);
  return summary;
}

}  // namespace rubble
