// The values of fields: rubble.values.
#include "calls.hpp"

namespace rubble::python {
namespace {

/// At once, so that an error shows where it was made.
template <class T>
Result<T> checked(const T& value) {
  if (auto valid = validate(value); !valid) return valid.error();
  return value;
}

bool is_vector(py::handle value) {
  return py::isinstance<VectorValue>(value) || py::isinstance<py::iterable>(value);
}

/// For two values of one kind.
template <class Combine>
auto alike(Combine combine) {
  return [combine](py::handle a, py::handle b) {
    if (is_vector(a))
      return answer(checked(combine(from<VectorValue>(a, "a"), from<VectorValue>(b, "b"))));
    return answer(checked(combine(from<ScalarValue>(a, "a"), from<ScalarValue>(b, "b"))));
  };
}

py::object product(py::handle a, py::handle b) {
  if (is_vector(a)) std::swap(a, b);
  const auto factor = from<ScalarValue>(a, "a factor");
  if (is_vector(b)) return answer(checked(factor * from<VectorValue>(b, "a factor")));
  return answer(checked(factor * from<ScalarValue>(b, "a factor")));
}

py::object cull(py::handle value, py::handle given) {
  const auto where = from<ScalarValue>(given, "where");
  if (is_vector(value))
    return answer(checked(values::cull(from<VectorValue>(value, "value"), where)));
  return answer(checked(values::cull(from<ScalarValue>(value, "value"), where)));
}

Result<ScalarValue> curve(const std::vector<Vec2>& given) {
  std::vector<values::CurvePoint> points;
  points.reserve(given.size());
  for (const Vec2 point : given) points.push_back({point.x, point.y});
  return checked(values::curve(points));
}

template <class T>
void bind_value(py::module_& module, const char* name) {
  const auto sum = alike([](const auto& a, const auto& b) { return a + b; });
  py::class_<T> type(module, name);
  type.def("__add__", sum).def("__radd__", sum).def("__mul__", product).def("__rmul__", product);
  type.attr("__array_ufunc__") = py::none();  // So that an array on the left leaves it to us.
}

}  // namespace

void bind_values(py::module_& module) {
  using namespace values;
  bind_value<ScalarValue>(module, "ScalarValue");
  bind_value<VectorValue>(module, "VectorValue");
  const py::tuple origin = py::make_tuple(0, 0, 0), up = py::make_tuple(0, 1, 0);
  function(
      module, "radial", +[](float size, Vec3 at) { return checked(radial(size, at)); },
      "magnitude"_a = 1, "position"_a = origin);
  function(
      module, "vortex",
      +[](float size, Vec3 axis, Vec3 at) { return checked(vortex(size, axis, at)); },
      "magnitude"_a = 1, "axis"_a = up, "position"_a = origin);
  function(
      module, "mask", +[](const Region& region) { return checked(mask(region)); }, "region"_a);
  function(
      module, "falloff",
      +[](const Region& region, float width, std::optional<Fade> fade) {
        return checked(falloff(region, width, fade.value_or(Fade::Linear)));
      },
      "region"_a, "width"_a = 0, "fade"_a = py::none());
  function(
      module, "noise", +[](Keywords<Noise> given) { return checked(noise(given.it)); });
  function(
      module, "vector_noise",
      +[](Keywords<Noise> given) { return checked(vector_noise(given.it)); });
  function(module, "curve", python::curve, "points"_a);
  module.def("cull", python::cull, "value"_a, "where"_a);
  module.def("min", alike([](const auto& a, const auto& b) { return values::min(a, b); }), "a"_a,
             "b"_a);
  module.def("max", alike([](const auto& a, const auto& b) { return values::max(a, b); }), "a"_a,
             "b"_a);
}

}  // namespace rubble::python
