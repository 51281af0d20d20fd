#include "job.hpp"

#include <algorithm>
#include <rubble/import.hpp>
#include <system_error>
#include <utility>

#include "core/file.hpp"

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
  const std::string actual = path.extension().string();
  return std::equal(actual.begin(), actual.end(), extension.begin(), extension.end(),
                    [](char a, char b) { return a == b || (b >= 'a' && a == b - 'a' + 'A'); });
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

Result<Mesh> load_mesh(const fs::path& path, const JobContext& context) {
  if (auto going = advance(context, "import", 0); !going) return going.error();
  return import_mesh(path, {.warnings = context.warnings});
}

Result<Collection> fracture_mesh(const Mesh& mesh, const std::string& name,
                                 const FractureRecipe& recipe, const JobContext& context,
                                 FractureReport& report) {
  FractureOptions options{.pieces = recipe.pieces, .seed = recipe.seed};
  if (!recipe.sites.empty()) {
    auto sites = load_sites(recipe.sites);
    if (!sites) return sites.error();
    options.sites = std::move(*sites);
  }
  auto collection = fracture(mesh, options,
                             {.executor = context.executor,
                              .cache_folder = context.cache_folder,
                              .progress = context.progress,
                              .report = &report});
  for (const std::string& warning : report.warnings) warn(context, warning);
  if (!collection) return at(name, collection.error());
  return collection;
}

}  // namespace rubble::baking
