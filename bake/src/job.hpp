// What every job needs.
#pragma once

#include <exception>
#include <filesystem>
#include <new>
#include <rubble/bake.hpp>
#include <rubble/fracture.hpp>
#include <rubble/mesh.hpp>
#include <span>
#include <string>
#include <string_view>

#include "bake/jobs.hpp"

namespace rubble::baking {

constexpr std::string_view kCollectionExtension = ".rgc", kCacheExtension = ".rcache";

/// `error`, after the file or the place that it concerns.
inline Error at(const std::string& place, const Error& error) {
  return {place + ": " + error.message};
}

/// Runs a job on `file`, and turns whatever it throws into an error.
template <class Job>
auto guarded(const std::filesystem::path& file, const Job& job) -> decltype(job()) {
  try {
    return job();
  } catch (const std::bad_alloc&) {
    return at(file.string(), {"out of memory"});
  } catch (const std::exception& error) {
    return at(file.string(), {error.what()});
  }
}

void warn(const JobContext& context, std::string warning);
/// An error if the caller wants the job to stop.
Result<void> advance(const JobContext& context, std::string_view stage, float fraction);

/// In either case. `extension` is in lower case, with its dot.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

/// Checks that `output` can be written, is none of `inputs`, and ends in `extension`, if given.
Result<void> check_output(const std::filesystem::path& output,
                          std::span<const std::filesystem::path> inputs,
                          std::string_view extension = {});

/// Creates a folder for outputs, unless its name looks like a file's. True if it is new.
Result<bool> make_folder(const std::filesystem::path& folder);

bool is_mesh_file(const std::filesystem::path& path);
Result<Mesh> load_mesh(const std::filesystem::path& path, ImportOptions options,
                       const JobContext& context);

/// Reads the recipe's files.
Result<FractureOptions> load_options(const FractureRecipe& recipe);

FractureContext fracture_context(const JobContext& context, FractureReport& report);

/// `name` says which mesh an error or a warning concerns.
Result<Collection> fracture_mesh(const Mesh& mesh, const std::string& name,
                                 const FractureOptions& options, const JobContext& context,
                                 FractureReport& report);

}  // namespace rubble::baking
