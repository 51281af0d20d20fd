#include "calls.hpp"

namespace rubble::python {
namespace {

using WorldClass = py::class_<Guarded<World>>;
using Ids = const std::vector<uint32_t>&;

void bind_making(WorldClass& type) {
  method(
      type, "add_body",
      +[](World& w, const Shape& shape, Keywords<BodyOptions> given) {
        given.it.shape = shape;
        return w.add_body(given.it);
      },
      "shape"_a);
  method(
      type, "add_destructible",
      +[](World& w, const Collection& c, const Keywords<DestructibleOptions>& given) {
        return w.add_destructible(c, given.it);
      },
      "collection"_a);
  method(
      type, "add_field",
      +[](World& w, const Effect& effect, Keywords<Field> given) {
        given.it.effect = effect;
        return w.add_field(given.it);
      },
      "effect"_a);
  method(
      type, "add_joint",
      +[](World& w, const JointType& kind, Keywords<JointOptions> given) {
        given.it.type = kind;
        return w.add_joint(given.it);
      },
      "type"_a);
  method(
      type, "remove",
      +[](World& w, std::variant<BodyId, DestructibleId, FieldId, JointId> id) {
        return std::visit([&](auto held) { return w.remove(held); }, id);
      },
      "id"_a);
}

void bind_orders(WorldClass& type) {
  method(
      type, "step", +[](World& w, float dt) { return w.step(dt); }, "dt"_a);
  method(
      type, "set_target", +[](World& w, BodyId id, Transform to) { return w.set_target(id, to); },
      "body"_a, "target"_a);
  method(
      type, "set_pose",
      +[](World& w, BodyOrPiece what, Transform to) { return w.set_pose(what, to); }, "what"_a,
      "pose"_a);
  method(
      type, "set_velocity",
      +[](World& w, BodyOrPiece what, Vec3 v, Vec3 spin) { return w.set_velocity(what, v, spin); },
      "what"_a, "velocity"_a, "angular_velocity"_a = py::make_tuple(0, 0, 0));
  method(
      type, "apply_impulse",
      +[](World& w, BodyOrPiece what, Vec3 impulse, Vec3 at) {
        return w.apply_impulse(what, impulse, at);
      },
      "what"_a, "impulse"_a, "point"_a);
  method(
      type, "set_filter",
      +[](World& w, std::variant<BodyId, DestructibleId> id, Filter filter) {
        return std::visit([&](auto held) { return w.set_filter(held, filter); }, id);
      },
      "id"_a, "filter"_a);
  method(
      type, "set_motor", +[](World& w, JointId id, Motor motor) { return w.set_motor(id, motor); },
      "joint"_a, "motor"_a);
  method(
      type, "damage", +[](World& w, Keywords<Damage> given) { return w.damage(given.it); });
  method(
      type, "break_bonds",
      +[](World& w, DestructibleId id, Ids bonds) { return w.break_bonds(id, bonds); },
      "destructible"_a, "bonds"_a);
  method(
      type, "remove_pieces",
      +[](World& w, DestructibleId id, Ids pieces) { return w.remove_pieces(id, pieces); },
      "destructible"_a, "pieces"_a);
  method(
      type, "set_anchored",
      +[](World& w, DestructibleId id, Ids pieces, bool on) {
        return w.set_anchored(id, pieces, on);
      },
      "destructible"_a, "pieces"_a, "anchored"_a);
}

/// An error for a stale handle, where C++ has an empty span.
template <class T, std::span<const T> (World::*kRead)(DestructibleId) const>
Result<std::vector<T>> rows_of(World& world, DestructibleId id) {
  if (const auto there = world.collection(id); !there) return there.error();
  return copy_of((world.*kRead)(id));
}

void bind_readers(WorldClass& type) {
  using Narrowing = Keywords<QueryFilter>;
  method(
      type, "time", +[](World& w) { return w.time(); });
  method(
      type, "events", +[](World& w) { return w.events(); });
  method(
      type, "state_hash", +[](World& w) { return w.state_hash(); });
  method(
      type, "body", +[](World& w, BodyId id) { return w.body(id); }, "body"_a);
  method(
      type, "joint", +[](World& w, JointId id) { return w.joint(id); }, "joint"_a);
  method(
      type, "piece", +[](World& w, DestructibleId id, uint32_t i) { return w.piece(id, i); },
      "destructible"_a, "piece"_a);
  method(
      type, "bond", +[](World& w, DestructibleId id, uint32_t i) { return w.bond(id, i); },
      "destructible"_a, "bond"_a);
  method(
      type, "collection", +[](World& w, DestructibleId id) { return w.collection(id); },
      "destructible"_a);
  method(type, "piece_transforms", rows_of<Transform, &World::piece_transforms>, "destructible"_a);
  method(type, "piece_scales", rows_of<float, &World::piece_scales>, "destructible"_a);
  method(type, "broken_bonds", rows_of<uint8_t, &World::broken_bonds>, "destructible"_a);
  method(
      type, "cast_ray",
      +[](World& w, Ray ray, Narrowing given) { return w.cast_ray(ray, given.it); }, "ray"_a);
  method(
      type, "sweep",
      +[](World& w, const Shape& shape, Quat turn, Ray ray, Narrowing given) {
        return w.sweep(shape, turn, ray, given.it);
      },
      "shape"_a, "rotation"_a, "ray"_a);
  method(
      type, "overlap",
      +[](World& w, const Shape& shape, Transform pose, Narrowing given) {
        return w.overlap(shape, pose, given.it);
      },
      "shape"_a, "pose"_a);
}

}  // namespace

void bind_world(py::module_& module) {
  WorldClass type(module, "World");
  type.def(py::init([](py::handle threads, const py::kwargs& keywords) {
             auto options = from_keywords<WorldOptions>(keywords);
             options.executor = make_executor(from<uint16_t>(threads, "threads"));
             World world(options);
             must(world.set_options(options));  // Which checks them.
             return Guarded<World>{std::move(world)};
           }),
           py::kw_only(), "threads"_a = 0);
  bind_making(type);
  bind_orders(type);
  bind_readers(type);

  module.def("_stock_materials", [] {
    py::dict stock;
    for (const auto& [name, material] : materials::stock)
      stock[text_to_python(name)] = to_python(material);
    return stock;
  });
}

}  // namespace rubble::python
