// Recording, reading and exporting.
#include <rubble/player.hpp>

#include "calls.hpp"

namespace rubble::python {
namespace {

template <class T>
auto exporter(Result<void> (*write)(const T&, const Path&, const ExportOptions&)) {
  return [write](const T& source, const Path& path, const py::object& progress,
                 const py::kwargs& keywords) {
    auto options = from_keywords<ExportOptions>(keywords);
    Job job(progress);
    options.progress = job.progress();
    job.run([&] { return write(source, path, options); });
  };
}

void bind_cache(py::module_& module) {
  using C = const Cache&;
  py::class_<Cache> type(module, "Cache");
  type.def("_repr_html_", viewer_html);
  type.def("__repr__", [](C c) { return py::str("<Cache of {} frames>").format(c.frame_count()); });
  function(
      type, "contents", +[](C c) { return c.contents(); });
  function(
      type, "frame_count", +[](C c) { return c.frame_count(); });
  function(
      type, "frame", +[](C c, uint32_t index) { return c.frame(index); }, "index"_a);
  function(
      type, "bonds", +[](C c, uint32_t of, uint32_t frame) { return c.bonds(of, frame); },
      "destructible"_a, "frame"_a);
  function(
      type, "events",
      +[](C c, uint32_t first, std::optional<uint32_t> count) {
        return c.events(
            {first, count.value_or(c.frame_count() - std::min(first, c.frame_count()))});
      },
      "first"_a = 0, "count"_a = py::none());
  module.def(
      "load_cache", [](const Path& path) { return Job().run([&] { return load_cache(path); }); },
      "path"_a);
}

void bind_player(py::module_& module) {
  py::class_<Guarded<Player>> type(module, "Player");
  type.def(
      py::init([](const Cache& cache) { return Guarded<Player>{must(Player::create(cache))}; }),
      "cache"_a);
  method(
      type, "time", +[](Player& p) { return p.time(); });
  method(
      type, "duration", +[](Player& p) { return p.duration(); });
  method(
      type, "advance", +[](Player& p, double seconds) { return p.advance(seconds); }, "seconds"_a);
  method(
      type, "seek", +[](Player& p, double time) { return p.seek(time); }, "time"_a);
  method(
      type, "frame", +[](Player& p) { return p.frame(); });
  method(
      type, "events", +[](Player& p) { return copy_of(p.events()); });
}

Result<void> add_to(Recorder& recorder, const std::string& name,
                    std::variant<BodyId, DestructibleId> id, const std::optional<Shape>& shape) {
  const auto* body = std::get_if<BodyId>(&id);
  if (bool(body) != bool(shape)) return Error{"a body needs a shape, and a destructible none"};
  return body ? recorder.add(name, *body, *shape)
              : recorder.add(name, std::get<DestructibleId>(id));
}

void bind_recorder(py::module_& module) {
  py::class_<Guarded<Recorder>> type(module, "Recorder");
  type.def(py::init([](const Path& path, Guarded<World>& world, const py::kwargs& keywords) {
             const auto options = from_keywords<RecorderOptions>(keywords);
             const auto create = [&] {
               const std::lock_guard lock(*world.mutex);
               return Recorder::create(path, world.it, options);
             };
             return Guarded<Recorder>{Job().run(create), world.mutex};
           }),
           "path"_a, "world"_a, py::keep_alive<1, 3>());
  method(type, "add", add_to, "name"_a, "id"_a, "shape"_a = py::none());
  method(
      type, "record", +[](Recorder& r) { return r.record(); });
  method(
      type, "finish", +[](Recorder& r) { return r.finish(); });
}

}  // namespace

void bind_caches(py::module_& module) {
  bind_cache(module);
  bind_player(module);
  bind_recorder(module);
  module.def("export_collection", exporter(export_collection), "collection"_a, "path"_a,
             py::kw_only(), "progress"_a = py::none());
  module.def("export_cache", exporter(export_cache), "cache"_a, "path"_a, py::kw_only(),
             "progress"_a = py::none());
}

}  // namespace rubble::python
