// Meshes and collections.
#include "calls.hpp"

namespace rubble::python {
namespace {

/// As one of the NumPy types in rubble/_meshes.py.
template <class T>
py::object table_of(std::span<const T> rows, const char* type) {
  const py::dtype dtype = py::module_::import("rubble._meshes").attr(type);
  if (size_t(dtype.itemsize()) != sizeof(T)) throw std::logic_error("a table's layout has changed");
  return py::array(dtype, {rows.size()}, rows.data());
}

template <class Cut>
Collection fracture_with(const Cut& cut, py::handle threads, py::handle cache_folder,
                         const py::object& progress, const py::kwargs& keywords) {
  const auto options = from_keywords<FractureOptions>(keywords);
  Job job(progress);
  const JobContext context = job.context(threads, cache_folder);
  return job.run([&] {
    FractureReport report;
    auto made = cut(options, {context.executor, context.cache_folder, context.progress, &report});
    job.warnings = report.warnings;
    for (const std::string& repair : report.repairs) job.warnings.push_back("repaired: " + repair);
    return made;
  });
}

void bind_collection(py::module_& module) {
  using C = const Collection&;
  py::class_<Collection> type(module, "Collection");
  type.def("pieces", [](C c) { return table_of(c.pieces(), "PIECE"); });
  type.def("bonds", [](C c) { return table_of(c.bonds(), "BOND"); });
  type.def("hulls", [](C c) { return table_of(std::span(c.data().hulls), "RANGE"); });
  type.def("_repr_html_", viewer_html);
  type.def("__reduce__", [](py::handle self) {
    return py::module_::import("rubble._pickling").attr("reduce_collection")(self);
  });
  type.def("__repr__",
           [](C c) { return py::str("<Collection of {} pieces>").format(c.pieces().size()); });
  type.def(
      "__eq__", [](C a, C b) { return a.data() == b.data(); }, py::is_operator());
  function(
      type, "mesh", +[](C c) { return c.data().mesh; });
  function(
      type, "triangle_is_interior", +[](C c) { return c.data().triangle_is_interior; });
  function(
      type, "hull_points", +[](C c) { return c.data().hull_points; });
  function(
      type, "piece_chunks", +[](C c) { return c.data().piece_chunks; });
  function(
      type, "volume", +[](C c) { return c.volume(); });
  function(
      type, "bounds", +[](C c) { return c.bounds(); });

  module.def(
      "load_collection",
      [](const Path& path) { return Job().run([&] { return load_collection(path); }); }, "path"_a);
  module.def(
      "save_collection",
      [](C c, const Path& path) { Job().run([&] { return save_collection(c, path); }); },
      "collection"_a, "path"_a);
}

Mesh import_file(const Path& path, const py::kwargs& keywords) {
  auto options = from_keywords<ImportOptions>(keywords);
  Job job;
  options.warnings = &job.warnings;
  return job.run([&] { return import_mesh(path, options); });
}

}  // namespace

void bind_assets(py::module_& module) {
  bind_collection(module);
  function(
      module, "to_mesh", +[](const Shape& shape) { return to_mesh(shape); }, "shape"_a);
  function(module, "mesh_extensions", mesh_extensions);
  function(module, "import_texture", import_texture, "path"_a);
  function(module, "default_fracture_cache_folder", default_fracture_cache_folder);
  module.def(
      "import_mesh",
      [](const Path& path, const py::kwargs& keywords) {
        return to_python(import_file(path, keywords));
      },
      "path"_a);

  module.def(
      "fracture",
      [](py::handle given, py::handle threads, py::handle cache_folder, const py::object& progress,
         const py::kwargs& keywords) {
        const auto cut = [mesh = from<Mesh>(given, "mesh")](const FractureOptions& options,
                                                            const FractureContext& context) {
          return fracture(mesh, options, context);
        };
        return fracture_with(cut, threads, cache_folder, progress, keywords);
      },
      "mesh"_a, py::kw_only(), "threads"_a = 0, "cache_folder"_a = py::none(),
      "progress"_a = py::none());
  module.def(
      "refracture",
      [](const Collection& collection, py::handle given, py::handle threads,
         const py::object& progress, const py::kwargs& keywords) {
        const auto chosen = from<std::vector<uint32_t>>(given, "chosen");
        const auto cut = [&](const FractureOptions& options, const FractureContext& context) {
          return refracture(collection, chosen, options, context);
        };
        return fracture_with(cut, threads, py::none(), progress, keywords);
      },
      "collection"_a, "chosen"_a, py::kw_only(), "threads"_a = 0, "progress"_a = py::none());
}

}  // namespace rubble::python
