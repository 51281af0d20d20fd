#include "commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bake/jobs.hpp"

namespace rubble::cli {
namespace {

constexpr size_t kNamesShown = 8;

std::string counted(uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string text_of(bool value) { return value ? "yes" : "no"; }
std::string text_of(uint64_t value) { return std::to_string(value); }
std::string text_of(double value) { return fmt::format("{:.6g}", value); }
std::string text_of(Vec3 v) { return fmt::format("{:.6g}, {:.6g}, {:.6g}", v.x, v.y, v.z); }
std::string text_of(const std::string& value) { return value; }

std::string text_of(const std::vector<std::string>& names) {
  std::string text = std::to_string(names.size());
  for (size_t i = 0; i < std::min(names.size(), kNamesShown); ++i)
    text.append(i == 0 ? ": " : ", ").append(names[i].empty() ? "(no name)" : names[i]);
  // Names come from the file, and must not drive the terminal.
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' '; }, '?');
  return names.size() > kNamesShown ? text + ", ..." : text;
}

std::string text_of(const BakeSummary& bake) {
  return fmt::format(
      "Simulated {} and {} for {}; {} of {} broke.\n"
      "A step took {:.3g} ms on average and {:.3g} ms at most. State hash: {}\n",
      counted(bake.pieces, "piece", "pieces"), counted(bake.bodies, "body", "bodies"),
      counted(bake.steps, "step", "steps"), bake.broken_bonds, counted(bake.bonds, "bond", "bonds"),
      bake.mean_step_ms, bake.max_step_ms, baking::hash_text(bake.state_hash));
}

std::string wrote(const std::string& path) { return path.empty() ? "" : "Wrote " + path + "\n"; }

Result<std::string> run_smash(const Arguments& arguments, const JobContext& context) {
  const auto smashed =
      smash(arguments.input, arguments.output.empty() ? "." : arguments.output, context);
  if (!smashed) return smashed.error();
  std::string text;
  if (smashed->scale != 1)
    text = fmt::format("Rescaled the mesh from {:.4g} m to {:.3g} m.\n", smashed->size,
                       smashed->size * smashed->scale);
  return text + text_of(smashed->bake) +
         fmt::format(
             "Wrote {}, the scene, to edit and bake again\n"
             "Wrote {}, the cache\n"
             "Wrote {}, the animation\n",
             smashed->scene.string(), smashed->cache.string(), smashed->animation.string());
}

Result<std::string> run_fracture(const Arguments& arguments, const JobContext& context) {
  const auto made =
      baking::fracture_file(arguments.input, arguments.output, arguments.fracture, context);
  if (!made) return made.error();
  if (arguments.json) return baking::to_json(*made);
  std::string text;
  for (const std::string& repair : made->report.repairs) text += "Repaired: " + repair + "\n";
  text += fmt::format("Made {} with {}, {:.6g} m³ in all, in {:.0f} ms{}.\n",
                      counted(made->pieces, "piece", "pieces"),
                      counted(made->bonds, "bond", "bonds"), made->volume, made->total_ms,
                      made->report.cached ? ", from the fracture cache" : "");
  return text + wrote(arguments.output);
}

Result<std::string> run_bake(const Arguments& arguments, const JobContext& context) {
  const auto baked = bake(arguments.input, {arguments.output, arguments.report}, context);
  if (!baked) return baked.error();
  return text_of(*baked) + wrote(arguments.output) + wrote(arguments.report);
}

Result<std::string> run_export(const Arguments& arguments, const JobContext& context) {
  if (auto done = baking::export_file(arguments.input, arguments.output, context); !done)
    return done.error();
  return wrote(arguments.output);
}

Result<std::string> run_info(const Arguments& arguments, const JobContext& context) {
  const auto facts = baking::describe_file(arguments.input, context);
  if (!facts) return facts.error();
  if (arguments.json) return baking::to_json(*facts);
  std::string text;
  for (baking::Fact fact : *facts) {
    std::replace(fact.name.begin(), fact.name.end(), '_', ' ');
    const std::string value = std::visit([](const auto& v) { return text_of(v); }, fact.value);
    text +=
        fmt::format("{:<20}{}{}{}\n", fact.name, value, fact.unit.empty() ? "" : " ", fact.unit);
  }
  return text;
}

}  // namespace

Result<std::string> run_command(const Arguments& arguments, const JobContext& context) {
  switch (arguments.command) {
    case Command::Smash: return run_smash(arguments, context);
    case Command::Fracture: return run_fracture(arguments, context);
    case Command::Bake: return run_bake(arguments, context);
    case Command::Export: return run_export(arguments, context);
    case Command::Info: break;
  }
  return run_info(arguments, context);
}

}  // namespace rubble::cli
