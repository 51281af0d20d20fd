#include "bake/batch.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <map>
#include <set>

#include "core/parallel.hpp"
#include "job.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kProgressPeriod(50);

/// Leaves out hidden files and folders, such as the ._wall.obj that macOS puts beside wall.obj.
Result<std::vector<fs::path>> meshes_in(const fs::path& folder) {
  std::vector<fs::path> meshes;
  std::error_code error, unknown_type;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.'))
      entry.disable_recursion_pending();
    else if (is_mesh_file(entry->path()) && !entry->is_directory(unknown_type))
      meshes.push_back(entry->path());
  }
  if (error) return Error{folder.string() + ": cannot read all of the folder: " + error.message()};
  if (meshes.empty()) return Error{folder.string() + ": there is no mesh in this folder"};
  std::sort(meshes.begin(), meshes.end());
  return meshes;
}

/// A file to fracture, and how its output is named.
struct Work {
  size_t item;
  fs::path input, subfolder;
  int detail = 0;  ///< Of the name. It rises until no other output has the same.

  fs::path name() const {
    std::string name = input.stem().string();
    const std::string folder =
        fs::absolute(input).lexically_normal().parent_path().filename().string();
    if (detail >= 1 && input.has_extension())
      name.append(1, '-').append(input.extension().string(), 1);
    if (detail >= 2) name = folder + '-' + name;
    if (detail >= 3) name.append(1, '-').append(std::to_string(item + 1));
    return subfolder / name.append(kCollectionExtension);
  }
};

/// Names that differ only in case clash too, as they would on some file systems.
void tell_names_apart(std::vector<Work>& works) {
  for (bool clashed = true; std::exchange(clashed, false);) {
    std::map<std::string, std::vector<Work*>> by_name;
    for (Work& work : works) by_name[lower_case(work.name().generic_string())].push_back(&work);
    for (const auto& [name, sharers] : by_name) {
      if (sharers.size() == 1) continue;
      for (Work* work : sharers) ++work->detail;
      clashed = true;
    }
  }
}

/// Adds an item for each file, and one that has failed for each folder that cannot be used.
std::vector<Work> plan(const std::vector<fs::path>& inputs, const fs::path& folder,
                       std::vector<BatchItem>& items) {
  std::vector<Work> works;
  std::set<fs::path> seen;
  const auto add = [&](const fs::path& file, const fs::path& subfolder) {
    if (!seen.insert(fs::absolute(file).lexically_normal()).second) return;
    works.push_back({items.size(), file, subfolder});
    items.push_back({file});
  };
  for (const fs::path& input : inputs) {
    if (std::error_code missing; !fs::is_directory(input, missing)) {
      add(input, {});
    } else if (const auto meshes = meshes_in(input)) {
      for (const fs::path& mesh : *meshes) add(mesh, mesh.lexically_relative(input).parent_path());
    } else {
      items.push_back({input, {}, meshes.error()});
    }
  }
  tell_names_apart(works);
  for (const Work& work : works) items[work.item].output = folder / work.name();
  return works;
}

Result<FractureSummary> fracture_item(const BatchItem& item, const FractureTask& task,
                                      const JobContext& context) {
  std::error_code reported_on_writing;
  fs::create_directories(item.output.parent_path(), reported_on_writing);
  return fracture_file(item.input, item.output, task, context);
}

/// The files are fractured on other threads, so that this one is free to report progress.
void run(const std::vector<Work>& works, const FractureTask& task, const JobContext& context,
         std::vector<BatchItem>& items) {
  std::atomic<size_t> done = 0;
  std::atomic<bool> going = true;
  std::vector<std::vector<std::string>> warnings(works.size());
  const auto fracture_one = [&](size_t i, size_t, int) {
    if (!going) return;
    JobContext own = context;
    own.progress = [&](std::string_view, float) { return going.load(); };
    own.warnings = &warnings[i];
    BatchItem& item = items[works[i].item];
    item.result = fracture_item(item, task, own);
    ++done;
  };
  std::future<void> all = std::async(std::launch::async, [&] {
    parallel_for(context.executor.get(), works.size(), 1, fracture_one);
  });
  while (all.wait_for(kProgressPeriod) != std::future_status::ready)
    if (!advance(context, "files", float(done) / float(works.size()))) going = false;
  all.get();
  for (const std::vector<std::string>& lines : warnings)
    for (const std::string& line : lines) warn(context, line);
}

}  // namespace

bool is_batch(const std::vector<fs::path>& inputs, const fs::path& output) {
  std::error_code missing;
  return inputs.size() != 1 || fs::is_directory(inputs[0], missing) || !output.has_extension() ||
         fs::is_directory(output, missing);
}

std::vector<BatchItem> plan_batch(const std::vector<fs::path>& inputs, const fs::path& folder) {
  std::vector<BatchItem> items;
  plan(inputs, folder, items);
  return items;
}

Result<std::vector<BatchItem>> fracture_batch(const std::vector<fs::path>& inputs,
                                              const fs::path& folder, const FractureTask& task,
                                              const JobContext& context) {
  return guarded(folder, [&]() -> Result<std::vector<BatchItem>> {
    if (const auto options = load_options(task.recipe); !options) return options.error();
    const Result<bool> created = make_folder(folder);
    if (!created) return created.error();

    std::vector<BatchItem> items;
    run(plan(inputs, folder, items), task, context, items);
    if (std::error_code not_empty; *created) fs::remove(folder, not_empty);
    return items;
  });
}

}  // namespace rubble::baking
