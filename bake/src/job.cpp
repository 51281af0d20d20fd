#include "job.hpp"

#include <algorithm>
#include <rubble/import.hpp>
#include <system_error>
#include <utility>

#include "core/file.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

namespace fs = std::filesystem;

/// Also true of two spellings of a file that is not there yet.
bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (fs::equivalent(a, b, ignored)) return true;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a), ignored);
  return !resolved.empty() && resolved == fs::weakly_canonical(fs::absolute(b), ignored);
}

}  // namespace

void warn(const JobContext& context, std::string warning) {
  if (context.warnings) context.warnings->push_back(std::move(warning));
}

Result<void> advance(const JobContext& context, std::string_view stage, float fraction) {
  if (context.progress && !context.progress(stage, fraction)) return Error{"stopped"};
  return {};
}

bool has_extension(const fs::path& path, std::string_view extension) {
  return lower_case(path.extension().string()) == extension;
}

Result<void> check_output(const fs::path& output, std::span<const fs::path> inputs,
                          std::string_view extension) {
  if (output.empty()) return Error{"the output has no name"};
  const auto refusal = [&](const std::string& cause) {
    return Error{output.string() + ": cannot write: " + cause};
  };
  for (const fs::path& input : inputs)
    if (!input.empty() && same_file(output, input))
      return refusal("that would replace " + input.string());
  if (!extension.empty() && !has_extension(output, extension))
    return refusal("the name must end in " + std::string(extension));

  const auto trial = OutputFile::create(output);
  return trial ? Result<void>() : trial.error();
}

Result<bool> make_folder(const fs::path& folder) {
  const auto refusal = [&](const std::string& cause) {
    return Error{folder.string() + ": cannot create the folder: " + cause};
  };
  const auto named = [&](std::string_view extension) { return has_extension(folder, extension); };
  std::error_code problem;
  if (!fs::exists(folder, problem) && (is_mesh_file(folder) || named(kCollectionExtension) ||
                                       named(kCacheExtension) || named(".json")))
    return refusal(
        "the output is a folder, but this is named like a file; end it with / to insist");
  const bool created = fs::create_directories(folder, problem);
  if (problem) return refusal(problem.message());
  return created;
}

bool is_mesh_file(const fs::path& path) {
  const std::vector<std::string> known = mesh_extensions();
  return std::any_of(known.begin(), known.end(),
                     [&](const std::string& extension) { return has_extension(path, extension); });
}

Result<Mesh> load_mesh(const fs::path& path, ImportOptions options, const JobContext& context) {
  if (auto going = advance(context, "import", 0); !going) return going.error();
  options.warnings = context.warnings;
  return import_mesh(path, options);
}

Result<FractureOptions> load_options(const FractureRecipe& recipe) {
  FractureOptions options = recipe.options;
  if (!recipe.sites.empty()) {
    auto sites = load_sites(recipe.sites);
    if (!sites) return sites.error();
    options.sites = std::move(*sites);
  }
  if (!recipe.interior_texture.empty()) {
    auto texture = import_texture(recipe.interior_texture);
    if (!texture) return texture.error();
    options.interior.texture = std::move(*texture);
  }
  return options;
}

FractureContext fracture_context(const JobContext& context, FractureReport& report) {
  return {.executor = context.executor,
          .cache_folder = context.cache_folder,
          .progress = context.progress,
          .report = &report,
          .cache_limit = context.cache_limit};
}

Result<Collection> fracture_mesh(const Mesh& mesh, const std::string& name,
                                 const FractureOptions& options, const JobContext& context,
                                 FractureReport& report) {
  auto collection = fracture(mesh, options, fracture_context(context, report));
  for (const std::string& warning : report.warnings) warn(context, at(name, {warning}).message);
  if (!collection) return at(name, collection.error());
  return collection;
}

}  // namespace rubble::baking
