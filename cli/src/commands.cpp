#include "commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bake/batch.hpp"
#include "bake/jobs.hpp"
#include "browser.hpp"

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

/// Names come from the file, and must not drive the terminal.
std::string printable(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return c < ' '; }, '?');
  return name.empty() ? "(no name)" : name;
}

std::string text_of(const std::vector<std::string>& names) {
  std::string text = std::to_string(names.size());
  for (size_t i = 0; i < std::min(names.size(), kNamesShown); ++i)
    text.append(i == 0 ? ": " : ", ").append(printable(names[i]));
  return names.size() > kNamesShown ? text + ", ..." : text;
}

std::string text_of(const std::vector<baking::PartFacts>& parts) {
  std::string text = std::to_string(parts.size());
  size_t width = 0;
  for (const baking::PartFacts& part : parts) width = std::max(width, printable(part.name).size());
  for (const baking::PartFacts& part : parts)
    text +=
        fmt::format("\n  {:<{}} {:>17}  {:.4g} x {:.4g} x {:.4g} m", printable(part.name),
                    std::min<size_t>(width, 40), counted(part.triangles, "triangle", "triangles"),
                    part.size.x, part.size.y, part.size.z);
  return text;
}

std::string repaired(const std::vector<std::string>& repairs) {
  std::string text;
  for (const std::string& repair : repairs) text.append("Repaired: ").append(repair) += "\n";
  return text;
}

std::string text_of(const BakeSummary& bake) {
  return repaired(bake.repairs) +
         fmt::format(
             "Simulated {} and {} for {}; {} of {} broke.\n"
             "A step took {:.3g} ms on average and {:.3g} ms at most. State hash: {}\n",
             counted(bake.pieces, "piece", "pieces"), counted(bake.bodies, "body", "bodies"),
             counted(bake.steps, "step", "steps"), bake.broken_bonds,
             counted(bake.bonds, "bond", "bonds"), bake.mean_step_ms, bake.max_step_ms,
             baking::hash_text(bake.state_hash));
}

std::string text_of(const baking::FractureSummary& made) {
  return repaired(made.report.repairs) +
         fmt::format("Made {} with {}, {:.6g} m³ in all, in {:.0f} ms{}.\n",
                     counted(made.pieces, "piece", "pieces"), counted(made.bonds, "bond", "bonds"),
                     made.volume, made.total_ms,
                     made.report.cached ? ", from the fracture cache" : "");
}

std::string wrote(const std::string& path) { return path.empty() ? "" : "Wrote " + path + "\n"; }

/// Opens the page, if that is wanted, and returns what to print.
std::string present(const std::filesystem::path& page, const Arguments& arguments,
                    const JobContext& context) {
  if (page.empty()) return "";
  if (!arguments.no_open && has_audience())
    if (auto opened = open_in_browser(page); !opened && context.warnings)
      context.warnings->push_back(opened.error().message);
  return fmt::format("Wrote {}, to see in a browser\n", page.string());
}

Result<std::string> run_smash(const Arguments& arguments, const JobContext& context) {
  const auto smashed = smash(arguments.input, arguments.output.empty() ? "." : arguments.output,
                             arguments.task.importing, context);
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
             smashed->scene.string(), smashed->cache.string(), smashed->animation.string()) +
         present(smashed->page, arguments, context);
}

Result<std::string> run_fracture(const Arguments& arguments, const JobContext& context) {
  const auto made =
      baking::fracture_file(arguments.inputs[0], arguments.output, arguments.task, context);
  if (!made) return made.error();
  if (arguments.json) return baking::to_json(*made);
  return text_of(*made) + wrote(arguments.output);
}

Result<Outcome> run_batch(const Arguments& arguments, const JobContext& context) {
  const auto items =
      baking::fracture_batch(arguments.inputs, arguments.output, arguments.task, context);
  if (!items) return items.error();
  Outcome outcome;
  std::string failed;
  for (const baking::BatchItem& item : *items) {
    const std::string name = item.input.string();
    if (item.result) {
      outcome.text += name + "\n" + text_of(*item.result) + wrote(item.output.string()) + "\n";
      continue;
    }
    const std::string& cause = item.result.error().message;
    outcome.errors.push_back(cause.starts_with(name) ? cause : fmt::format("{}: {}", name, cause));
    failed += "Failed: " + name + "\n";
  }
  outcome.text += fmt::format("Fractured {} of {}.\n{}", items->size() - outcome.errors.size(),
                              counted(items->size(), "file", "files"), failed);
  if (arguments.json) outcome.text = baking::to_json(*items);
  return outcome;
}

Result<std::string> run_bake(const Arguments& arguments, const JobContext& context) {
  std::string report;
  const bool printed = arguments.report == "-";
  const auto baked = bake(arguments.input,
                          {arguments.output, printed ? "" : arguments.report,
                           printed ? &report : nullptr, arguments.trace, arguments.error},
                          context);
  if (!baked) return baked.error();
  if (printed) return report;
  return text_of(*baked) + wrote(arguments.output) + wrote(arguments.report) +
         wrote(arguments.trace);
}

Result<std::string> run_export(const Arguments& arguments, const JobContext& context) {
  if (auto done =
          baking::export_file(arguments.input, arguments.output, context, arguments.exporting);
      !done)
    return done.error();
  return wrote(arguments.output);
}

Result<std::string> run_view(const Arguments& arguments, const JobContext& context) {
  std::filesystem::path page = arguments.output;
  if (page.empty()) page = std::filesystem::path(arguments.input).replace_extension(".html");
  if (auto done = baking::view_file(arguments.input, arguments.report, page, context); !done)
    return done.error();
  return present(page, arguments, context);
}

std::string text_of(const std::vector<baking::Fact>& facts) {
  std::string text;
  for (baking::Fact fact : facts) {
    if (const auto* repairs = std::get_if<std::vector<std::string>>(&fact.value);
        repairs && fact.name == "repairs") {  // Sentences, so one on each line.
      std::string lines = repairs->empty() ? "none needed" : "fracturing would first have";
      for (const std::string& repair : *repairs) lines.append("\n  ").append(repair);
      fact.value = lines;
    }
    std::replace(fact.name.begin(), fact.name.end(), '_', ' ');
    const std::string value = std::visit([](const auto& v) { return text_of(v); }, fact.value);
    text +=
        fmt::format("{:<20}{}{}{}\n", fact.name, value, fact.unit.empty() ? "" : " ", fact.unit);
  }
  return text;
}

Result<std::string> run_info(const Arguments& arguments, const JobContext& context) {
  const auto facts = baking::describe_file(arguments.input, arguments.task.importing, context);
  if (!facts) return facts.error();
  return arguments.json ? baking::to_json(*facts) : text_of(*facts);
}

Result<std::string> run_cache(const Arguments& arguments, const JobContext& context) {
  if (context.cache_folder.empty())
    return Error{"there is no fracture cache: set RUBBLE_CACHE_DIR or HOME"};
  std::vector<baking::Fact> facts{{"folder", context.cache_folder.string()}};
  const auto bytes = [&](const char* name, uint64_t count) {
    return arguments.json
               ? baking::Fact{name + std::string("_bytes"), count}
               : baking::Fact{name, fmt::format("{:.1f}", double(count) / 0x1p20), "MiB"};
  };
  if (arguments.clear) {
    const Result<FractureCacheSize> removed = clear_fracture_cache(context.cache_folder);
    if (!removed) return removed.error();
    facts.insert(facts.end(), {{"removed", removed->entries}, bytes("freed", removed->bytes)});
  }
  const Result<FractureCacheSize> size = measure_fracture_cache(context.cache_folder);
  if (!size) return size.error();
  facts.insert(facts.end(), {{"entries", size->entries},
                             bytes("size", size->bytes),
                             bytes("limit", context.cache_limit)});
  return arguments.json ? baking::to_json(facts) : text_of(facts);
}

Result<std::string> run_single(const Arguments& arguments, const JobContext& context) {
  switch (arguments.command) {
    case Command::Smash: return run_smash(arguments, context);
    case Command::Fracture: return run_fracture(arguments, context);
    case Command::Bake: return run_bake(arguments, context);
    case Command::Export: return run_export(arguments, context);
    case Command::View: return run_view(arguments, context);
    case Command::Cache: return run_cache(arguments, context);
    case Command::Info: break;
  }
  return run_info(arguments, context);
}

}  // namespace

Result<Outcome> run_command(const Arguments& arguments, const JobContext& context) {
  if (arguments.command == Command::Fracture &&
      baking::is_batch(arguments.inputs, arguments.output))
    return run_batch(arguments, context);
  Result<std::string> text = run_single(arguments, context);
  if (!text) return text.error();
  return Outcome{*std::move(text)};
}

}  // namespace rubble::cli
