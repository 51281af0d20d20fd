#include "calls.hpp"

PYBIND11_MODULE(_native, module) {
  using namespace rubble::python;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const rubble::Error& error) {
      PyErr_SetObject(lookup("Error").ptr(), text_to_python(error.message).ptr());
    }
  });
  // The signatures are in _native.pyi. These would call everything an object.
  py::options options;
  options.disable_function_signatures();

  module.attr("__version__") = RUBBLE_VERSION;
  bind_assets(module);
  bind_values(module);
  bind_world(module);
  bind_caches(module);
  bind_jobs(module);
}
