#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <vector>

#include "values.hpp"

namespace rubble::cli {
namespace {

constexpr int kMaxThreads = 1024;

/// Decimal digits only: CLI11 would read 010 as eight, and -1 as the greatest unsigned number.
template <class T>
CLI::Option* add_whole(CLI::App& command, const std::string& name, T& target, T low, T high,
                       const std::string& help) {
  const auto read = [&target, name, low, high](const std::string& text) {
    const char* const end = text.data() + text.size();
    const std::from_chars_result result = std::from_chars(text.data(), end, target);
    if (result.ec != std::errc() || result.ptr != end || target < low || target > high)
      throw CLI::ValidationError(name, "expected a whole number from " + std::to_string(low) +
                                           " to " + std::to_string(high) + ", not " + text);
  };
  return command.add_option_function<std::string>(name, read, help)->type_name("N");
}

/// An empty name, as from a shell variable that is not set, must not pass for none.
const std::string& file_name(const std::string& option, const std::string& text) {
  if (text.empty()) throw CLI::ValidationError(option, "the name is empty");
  if (text == "-" && option != "--report")
    throw CLI::ValidationError(option, "it needs a file's name; - is not standard input or output");
  return text;
}

CLI::Option* add_file(CLI::App& command, const std::string& name, std::string& target,
                      const std::string& kind, const std::string& help) {
  const auto read = [&target, name](const std::string& text) { target = file_name(name, text); };
  return command.add_option_function<std::string>(name, read, help)->type_name(kind);
}

CLI::App& add_command(CLI::App& app, Arguments& arguments, Command command, const char* name,
                      const char* summary, const char* example) {
  CLI::App& sub = *app.add_subcommand(name, summary);
  sub.footer(std::string("Example:\n  rubble ") + name + " " + example);
  sub.callback([&arguments, command] { arguments.command = command; });
  add_whole(sub, "--threads", arguments.threads, 1, kMaxThreads,
            "How many threads to use (default: every core)");
  return sub;
}

void add_settings(CLI::App& sub, Arguments& arguments,
                  const std::vector<baking::Setting>& settings) {
  using Form = baking::Setting::Form;
  for (const baking::Setting& setting : settings) {
    const auto keep = [&arguments, key = std::string(setting.key)](const std::string& text) {
      arguments.flags[key].push_back(text);
    };
    const std::string flag = baking::flag_of(setting.key), help(setting.help);
    CLI::Option* option = setting.form == Form::Switch
                              ? sub.add_flag_callback(
                                    flag, [keep] { keep(""); }, help)
                              : sub.add_option_function<std::string>(
                                       flag, [](const std::string&) {}, help)
                                    ->each(keep)
                                    ->type_name(std::string(setting.placeholder));
    option->group(std::string(setting.group));
    if (setting.form == Form::Vectors || setting.form == Form::Names) option->take_all();
  }
}

/// Throws CLI11's error, as a wrong setting is wrong usage.
template <class T>
T usable(Result<T> result) {
  if (!result) throw CLI::ValidationError(result.error().message);
  return *std::move(result);
}

void add_no_cache(CLI::App& sub, Arguments& arguments) {
  sub.add_flag("--no-cache", arguments.no_cache, "Neither read nor write the fracture cache");
}

void add_no_open(CLI::App& sub, Arguments& arguments) {
  sub.add_flag("--no-open", arguments.no_open, "Do not open the page in a browser");
}

void add_smash(CLI::App& app, Arguments& arguments) {
  CLI::App& sub = add_command(app, arguments, Command::Smash, "smash",
                              "Fracture a mesh, hit it, show it, and write an animated .glb",
                              "statue.glb -o out");
  add_file(sub, "MESH", arguments.input, "", "OBJ, glTF, GLB, FBX, STL, PLY, OFF, DAE or 3MF")
      ->required();
  add_settings(sub, arguments, baking::import_settings());
  add_file(sub, "-o,--output", arguments.output, "DIR",
           "The folder for the results (default: the current one)");
  add_no_cache(sub, arguments);
  add_no_open(sub, arguments);
}

void add_fracture(CLI::App& app, Arguments& arguments) {
  CLI::App& sub = add_command(app, arguments, Command::Fracture, "fracture",
                              "Cut a mesh into a collection of bonded pieces",
                              "statue.glb -o statue.rgc --pieces 500 --seed 7");
  const auto read_inputs = [&arguments](const std::vector<std::string>& names) {
    for (const std::string& name : names) arguments.inputs.emplace_back(file_name("MESH", name));
  };
  sub.add_option_function<std::vector<std::string>>(
         "MESH", read_inputs, "OBJ, glTF, GLB, FBX, STL, PLY, OFF, DAE or 3MF, or folders of them")
      ->type_name("")
      ->required();
  add_file(sub, "-o,--output", arguments.output, "X.rgc|DIR",
           "The collection to write, or a folder for several")
      ->required();
  add_settings(sub, arguments, baking::import_settings());
  add_settings(sub, arguments, baking::fracture_settings());

  const auto read_ranges = [&arguments](const std::string& text) {
    const auto ranges = parse_ranges(text);
    if (!ranges)
      throw CLI::ValidationError("--refracture", "expected ids such as 3,10-14, not " + text);
    arguments.task.refracture = *ranges;
  };
  CLI::Option* refracture =
      sub.add_option_function<std::string>("--refracture", read_ranges,
                                           "Cut these pieces of a collection again, as in 3,10-14")
          ->type_name("IDS")
          ->group("Pieces");
  for (CLI::Option* other : sub.get_options())
    if (other->get_group() == "Import" || other->get_group() == "Repair")
      refracture->excludes(other);
  add_no_cache(sub, arguments);
  sub.add_flag("--json", arguments.json, "Print the counts and timings as JSON");
}

void add_bake(CLI::App& app, Arguments& arguments) {
  CLI::App& sub = add_command(app, arguments, Command::Bake, "bake",
                              "Simulate a scene file and record it as a cache",
                              "wall.json -o wall.rcache --report report.json");
  add_file(sub, "SCENE", arguments.input, "", "A scene file: see docs/scenes.md")->required();
  add_file(sub, "-o,--output", arguments.output, "X.rcache", "The cache to write")->required();
  add_file(sub, "--report", arguments.report, "R.json",
           "Also write the final state and timings; - prints them");
  add_file(sub, "--trace", arguments.trace, "T.json",
           "Also write each thread's timers, to open in Perfetto");
  const auto read_error = [&arguments](const std::string& text) {
    arguments.error = parse_number(text);
    if (!arguments.error || !(*arguments.error >= 0 && *arguments.error <= 1))
      throw CLI::ValidationError("--error", "expected a length from 0 to 1 m, not " + text);
  };
  sub.add_option_function<std::string>(
         "--error", read_error, "How far off the cache may be (default: the scene's, or 0.001)")
      ->type_name("METRES");
  const auto read_simd = [&arguments](const std::string& name) {
    for (const Simd simd : {Simd::Best, Simd::Portable, Simd::Sse4, Simd::Avx2, Simd::Avx512}) {
      arguments.simd = simd;
      if (name == name_of(simd)) return;
    }
    throw CLI::ValidationError("--simd",
                               "expected best, portable, sse4, avx2 or avx512, not " + name);
  };
  sub.add_option_function<std::string>("--simd", read_simd,
                                       "best (default), portable, sse4, avx2 or avx512")
      ->type_name("SET");
  add_no_cache(sub, arguments);
}

void add_export(CLI::App& app, Arguments& arguments) {
  CLI::App& sub = add_command(app, arguments, Command::Export, "export",
                              "Write a collection, or a cache as an animation, for other programs",
                              "wall.rcache -o wall.glb");
  add_file(sub, "FILE", arguments.input, "", "A collection (.rgc) or a cache (.rcache)")
      ->required();
  add_file(sub, "-o,--output", arguments.output, "Y.glb",
           "The extension picks the format: see docs/exporting.md")
      ->required();
  ExportOptions& options = arguments.exporting;
  sub.add_flag("--skinned", options.skinned, "A cache as one mesh, with a joint for each piece");
  sub.add_flag("--vat", options.vat, "A cache as a mesh, and textures that hold its motion");
  const auto read_explode = [&options](const std::string& text) {
    const char* const end = text.data() + text.size();
    const std::from_chars_result result = std::from_chars(text.data(), end, options.explode);
    if (result.ec != std::errc() || result.ptr != end || !std::isfinite(options.explode) ||
        options.explode < 0)
      throw CLI::ValidationError("--explode", "expected a number from 0 up, not " + text);
  };
  sub.add_option_function<std::string>(
         "--explode", read_explode, "Spread a collection: 1 doubles each distance from the middle")
      ->type_name("[SHARE]")
      ->expected(0, 1)
      ->default_str("0.5");
  sub.add_flag("--bare", options.bare, "A collection's .glb without levels, bonds and hulls");
}

void add_view(CLI::App& app, Arguments& arguments) {
  CLI::App& sub = add_command(app, arguments, Command::View, "view",
                              "Show a collection or a cache in a browser, as one HTML page",
                              "wall.rcache --report report.json");
  add_file(sub, "FILE", arguments.input, "", "A collection (.rgc) or a cache (.rcache)")
      ->required();
  add_file(sub, "-o,--output", arguments.output, "PAGE.html",
           "The page to write (default: beside FILE, with its name)");
  add_file(sub, "--report", arguments.report, "R.json", "The bake's report, to plot step times");
  add_no_open(sub, arguments);
}

void add_info(CLI::App& app, Arguments& arguments) {
  CLI::App& sub = add_command(app, arguments, Command::Info, "info",
                              "Describe a mesh, a collection or a cache", "statue.glb");
  add_file(sub, "FILE", arguments.input, "", "A mesh, a collection (.rgc) or a cache (.rcache)")
      ->required();
  sub.add_flag("--json", arguments.json, "Print JSON");
  add_settings(sub, arguments, baking::import_settings());
}

void add_cache(CLI::App& app, Arguments& arguments) {
  CLI::App& sub = add_command(app, arguments, Command::Cache, "cache",
                              "Show or clear the fracture cache", "--clear");
  sub.add_flag("--clear", arguments.clear, "Remove every entry first");
  sub.add_flag("--json", arguments.json, "Print JSON");
}

void read_environment(Arguments& arguments) {
  const char* text = std::getenv("RUBBLE_CACHE_LIMIT");
  if (!text || !*text) return;
  const std::optional<uint64_t> bytes = parse_bytes(text);
  if (!bytes)
    throw CLI::ValidationError("RUBBLE_CACHE_LIMIT",
                               std::string("expected a size such as 500M or 2G, not ") + text);
  arguments.cache_limit = *bytes;
}

/// CLI11 reports what is missing before what is unknown, though the one often explains the other.
void complain(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const std::vector<std::string> unknown = app.remaining(true);
  std::string cause = error.what();
  if (!unknown.empty())
    cause = (chosen.empty() ? "unknown command " : "unexpected argument ") + unknown.front();
  std::cerr << "rubble: " << cause << "\nTry 'rubble "
            << (chosen.empty() ? "" : chosen.front()->get_name() + " ") << "--help'.\n";
}

}  // namespace

std::variant<Arguments, ExitCode> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Fractures meshes, breaks them in a simulation, and exports the result.", "rubble");
  app.set_version_flag("--version", "rubble " RUBBLE_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.group("Commands");
  app.footer("Example:\n  rubble smash statue.glb\n\nEach command has its own --help.");
  add_smash(app, arguments);
  add_fracture(app, arguments);
  add_bake(app, arguments);
  add_export(app, arguments);
  add_view(app, arguments);
  add_info(app, arguments);
  add_cache(app, arguments);

  if (argc < 2) {
    std::cerr << app.help();
    return kWrongUsage;
  }
  try {
    app.parse(argc, argv);
    read_environment(arguments);
    arguments.task.importing = usable(baking::import_options_from(arguments.flags));
    arguments.task.recipe = usable(baking::fracture_recipe_from(arguments.flags));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return kSuccess;
  } catch (const CLI::ParseError& error) {
    complain(app, error);
    return kWrongUsage;
  }
  return arguments;
}

}  // namespace rubble::cli
