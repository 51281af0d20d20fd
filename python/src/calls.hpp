// How a call crosses over: its arguments are converted, it runs without the GIL, and an error
// becomes an exception.
#pragma once

#include <exception>
#include <mutex>

#include "core/stopwatch.hpp"
#include "twins.hpp"

namespace rubble::python {

template <class T>
T must(Result<T> result) {
  if (!result) throw Error(result.error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// As py::gil_scoped_release, which aborts if Python ends a daemon thread while taking the GIL
/// back.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Something long. It passes on progress and warnings, and stops at Ctrl-C.
class Job {
 public:
  explicit Job(py::object on_progress = py::none()) : on_progress_(std::move(on_progress)) {}

  /// Zero threads means one for each core.
  JobContext context(py::handle threads, py::handle cache_folder);
  Progress progress();

  template <class Work>
  auto run(const Work& work) {
    auto result = [&] {
      const WithoutGil released;
      return work();
    }();
    finish();
    return must(std::move(result));
  }

  std::vector<std::string> warnings;

 private:
  void finish();

  py::object on_progress_;
  Stopwatch since_check_;
  std::exception_ptr stop_;
};

/// Threads take turns with it, and with whatever shares its mutex.
template <class T>
struct Guarded {
  T it;
  std::shared_ptr<std::mutex> mutex = std::make_shared<std::mutex>();
};

/// As a method's last parameter, this takes the keyword arguments.
template <class T>
struct Keywords {
  T it;
};

template <class T>
using Given = std::conditional_t<kIs<std::decay_t<T>, Keywords>, const py::kwargs&, py::handle>;

/// Moves `name` on to the next.
template <class T>
T argument(Given<T> given, const char* const*& name) {
  if constexpr (kIs<T, Keywords>)
    return {from_keywords<decltype(T::it)>(given)};
  else
    return from<T>(given, *name++);
}

template <class T>
py::object answer(T result) {
  if constexpr (std::is_same_v<T, Result<void>>)
    return must(result), py::none();
  else if constexpr (kIs<T, Result>)
    return to_python(must(std::move(result)));
  else
    return to_python(result);
}

/// A copy, since the original may change once the lock is gone.
template <class T>
std::vector<T> copy_of(std::span<const T> items) {
  return {items.begin(), items.end()};
}

/// `call` takes the object first. `names` are py::arg for its other parameters.
template <class T, class Answer, class... Parameters, class... Names>
void method(py::class_<Guarded<T>>& owner, const char* name, Answer (*call)(T&, Parameters...),
            const Names&... names) {
  const std::array<const char*, sizeof...(Names) + 1> labels{names.name...};
  const auto bridge = [call, labels](Guarded<T>& self, Given<Parameters>... given) {
    [[maybe_unused]] const char* const* label = labels.data();
    std::tuple<T&, std::decay_t<Parameters>...> arguments{
        self.it, argument<std::decay_t<Parameters>>(given, label)...};
    return answer([&] {
      const WithoutGil released;
      const std::lock_guard lock(*self.mutex);
      return std::apply(call, std::move(arguments));
    }());
  };
  owner.def(name, bridge, names...);
}

/// Likewise for something quick, which keeps the GIL. In a class, the first parameter is `self`.
template <class Scope, class Answer, class... Parameters, class... Names>
void function(Scope& scope, const char* name, Answer (*call)(Parameters...),
              const Names&... names) {
  std::vector<const char*> labels{names.name..., nullptr};
  if (!std::is_same_v<Scope, py::module_>) labels.insert(labels.begin(), "self");
  const auto bridge = [call, labels](Given<Parameters>... given) {
    [[maybe_unused]] const char* const* label = labels.data();
    return answer(std::apply(call, std::tuple<std::decay_t<Parameters>...>{
                                       argument<std::decay_t<Parameters>>(given, label)...}));
  };
  scope.def(name, bridge, names...);
}

using Path = std::filesystem::path;
using namespace py::literals;

/// For a notebook.
py::object viewer_html(py::handle collection_or_cache);

void bind_assets(py::module_& module);
void bind_values(py::module_& module);
void bind_world(py::module_& module);
void bind_caches(py::module_& module);
void bind_jobs(py::module_& module);

}  // namespace rubble::python
