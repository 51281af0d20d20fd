// Whole jobs, for rubble/_bake.py and the farm.
#include "bake/batch.hpp"
#include "calls.hpp"

namespace rubble::python {
namespace {

using namespace baking;

py::object bake_scene(py::handle text, const Path& path, const Path& cache, py::handle report,
                      py::handle trace, py::handle error, py::handle threads,
                      py::handle cache_folder, const py::object& progress) {
  const auto scene = from<std::optional<std::string>>(text, "text");
  const BakeOutputs outputs{.cache = cache,
                            .report = from<std::optional<Path>>(report, "report").value_or(""),
                            .trace = from<std::optional<Path>>(trace, "trace").value_or(""),
                            .error = from<std::optional<float>>(error, "error")};
  Job job(progress);
  const JobContext context = job.context(threads, cache_folder);
  return to_python(job.run([&] {
    return scene ? bake_text(*scene, path, outputs, context) : bake(path, outputs, context);
  }));
}

FractureTask task_of(const py::dict& given) {
  Flags flags;
  for (const auto& [key, uses] : given)
    flags[from<std::string>(key, "a flag")] = from<std::vector<std::string>>(uses, "its uses");
  return {must(import_options_from(flags)), must(fracture_recipe_from(flags))};
}

py::list list_settings() {
  py::list all;
  for (const auto& settings : {import_settings(), fracture_settings()})
    for (const Setting& setting : settings)
      all.append(py::make_tuple(setting.key, setting.placeholder, setting.help));
  return all;
}

py::list plan(py::handle inputs, const Path& folder, const py::dict& flags) {
  task_of(flags);  // A bad flag would fail every job.
  py::list all;
  for (const BatchItem& item : plan_batch(from<std::vector<Path>>(inputs, "inputs"), folder)) {
    if (item.output.empty()) throw Error(item.result.error());
    all.append(py::make_tuple(item.input, item.output));
  }
  return all;
}

py::str fracture_one(const Path& input, const Path& output, const py::dict& flags,
                     py::handle threads, py::handle cache_folder) {
  const FractureTask task = task_of(flags);
  Job job;
  const JobContext context = job.context(threads, cache_folder);
  return text_to_python(
      to_json(job.run([&] { return fracture_file(input, output, task, context); })));
}

}  // namespace

void bind_jobs(py::module_& module) {
  module.def("_bake", bake_scene);
  function(module, "_scene_inputs", scene_inputs, "text"_a, "path"_a);
  module.def("_settings", list_settings);
  module.def("_plan_batch", plan);
  module.def("_fracture_file", fracture_one);
}

}  // namespace rubble::python
