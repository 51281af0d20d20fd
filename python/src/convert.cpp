#include "convert.hpp"

namespace rubble::python {

py::object lookup(const char* name) {
  py::object found = py::module_::import("rubble");
  for (const py::handle part : py::str(name).attr("split")("::")) found = found.attr(part);
  return found;
}

std::vector<std::string> split_members(std::string_view members) {
  std::vector<std::string> names;
  for (size_t dot = members.find('.'); dot != members.npos; dot = members.find('.', dot + 1))
    names.emplace_back(members.substr(dot + 1, members.find(',', dot) - dot - 1));
  return names;
}

void refuse(py::handle given, const std::string& where, const std::string& wanted) {
  const std::string shown = py::str(py::module_::import("reprlib").attr("repr")(given));
  const std::string dotted = py::str(py::str(wanted).attr("replace")("::", "."));
  throw py::type_error(where + ": expected " + dotted + ", not " + shown);
}

py::array checked_array(py::handle given, const std::string& where, bool is_list, size_t width,
                        std::optional<double> most) {
  const bool is_bytes = py::isinstance<py::bytes>(given);
  const py::array array =
      py::array::ensure(is_bytes ? py::memoryview(given.cast<py::object>()) : given);
  if (is_list && array && array.ndim() > 0 && array.shape(0) == 0) return py::array_t<uint8_t>(0);

  const py::ssize_t dimensions = is_list + (width > 1);
  const auto fits = [&] {
    const char kind = array.dtype().kind();
    return array.ndim() == dimensions &&
           (width == 1 || size_t(array.shape(dimensions - 1)) == width) &&
           (kind == 'i' || kind == 'u' || (kind == 'f' && !most)) &&
           (!most || (array.attr("min")().cast<double>() >= 0 &&
                      array.attr("max")().cast<double>() <= *most));
  };
  if (array && fits()) return array;
  const std::string noun = most ? "whole number" : "number", range = most ? " from 0 up" : "";
  const std::string count = width > 1 ? std::to_string(width) + " " : "";
  refuse(
      given, where,
      (dimensions == 0 ? "a " + noun : (dimensions == 2 ? "rows of " : "") + count + noun + "s") +
          range);
}

std::string text_from(py::handle given, const std::string& where) {
  if (!py::isinstance<py::str>(given)) refuse(given, where, "text");
  return given.attr("encode")("utf-8", "surrogateescape").cast<std::string>();
}

py::str text_to_python(std::string_view text) {
  return py::bytes(text.data(), text.size()).attr("decode")("utf-8", "surrogateescape");
}

}  // namespace rubble::python
