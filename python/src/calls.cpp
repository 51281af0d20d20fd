#include "calls.hpp"

#include <thread>

namespace rubble::python {

WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));  // The process is ending.
  }
}

JobContext Job::context(py::handle threads, py::handle cache_folder) {
  return {.executor = make_executor(from<uint16_t>(threads, "threads")),
          .cache_folder = from<std::optional<Path>>(cache_folder, "cache_folder").value_or(""),
          .progress = progress(),
          .warnings = &warnings};
}

Progress Job::progress() {
  constexpr double kPatienceMs = 20;  // Taking the GIL can mean waiting for another thread.
  return [this](std::string_view stage, float fraction) {
    if (stop_ || (on_progress_.is_none() && since_check_.elapsed_ms() < kPatienceMs)) return !stop_;
    const py::gil_scoped_acquire acquire;
    try {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (!on_progress_.is_none()) on_progress_(text_to_python(stage), fraction);
    } catch (...) {
      stop_ = std::current_exception();
    }
    since_check_ = {};
    return !stop_;
  };
}

void Job::finish() {
  if (stop_) std::rethrow_exception(stop_);
  for (const std::string& warning : warnings)
    py::module_::import("warnings").attr("warn")(text_to_python(warning), lookup("InputWarning"));
}

py::object viewer_html(py::handle collection_or_cache) {
  return py::module_::import("rubble._notebook").attr("viewer_html")(collection_or_cache);
}

}  // namespace rubble::python
