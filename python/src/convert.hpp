// Values from Python to C++ and back. A struct is a dataclass of the package with the same members,
// a short vector is a tuple, and a list of numbers or vectors is a NumPy array.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl/filesystem.h>

#include <cstring>
#include <optional>
#include <rubble/cache.hpp>
#include <rubble/handles.hpp>
#include <rubble/shape.hpp>
#include <rubble/value.hpp>
#include <string>
#include <tuple>
#include <variant>

namespace rubble::python {

namespace py = pybind11;

/// Has `name`, in the package. A struct also has `members`, as in "m.a, m.b", and tie().
template <class T>
struct Twin;

template <class T>
concept Record = requires {
  Twin<T>::members;
};

/// A few numbers of one type, side by side.
template <class T>
struct Row;
template <class Number, size_t kCount>
struct RowOf {
  using Type = Number;
  static constexpr size_t kSize = kCount;
};
// clang-format off
template <class T> requires std::is_arithmetic_v<T> struct Row<T> : RowOf<T, 1> {};
template <class T> struct Row<Vector3<T>> : RowOf<T, 3> {};
template <> struct Row<Vec2> : RowOf<float, 2> {};
template <> struct Row<Quat> : RowOf<float, 4> {};
template <> struct Row<Color> : RowOf<float, 4> {};
template <> struct Row<Transform> : RowOf<float, 7> {};
template <> struct Row<Triangle> : RowOf<uint32_t, 3> {};

template <class T, template <class...> class Kind> inline constexpr bool kIs = false;
template <template <class...> class Kind, class... Parts> inline constexpr bool kIs<Kind<Parts...>, Kind> = true;
// clang-format on

template <class T>
concept Numeric = requires {
  Row<T>::kSize;
};

/// The package's twin of a C++ name, such as "patterns::Impact".
py::object lookup(const char* name);
std::vector<std::string> split_members(std::string_view members);
[[noreturn]] void refuse(py::handle given, const std::string& where, const std::string& wanted);
/// Of that many dimensions, the last with `width` numbers if that is over 1. Whole numbers are
/// checked to be from 0 to `most`.
py::array checked_array(py::handle given, const std::string& where, bool is_list, size_t width,
                        std::optional<double> most);
// Bytes that are not UTF-8 survive the trip, as in Python's file names.
std::string text_from(py::handle given, const std::string& where);
py::str text_to_python(std::string_view text);

template <class T>
T from(py::handle given, const std::string& where);

template <Numeric T>
std::vector<T> rows_from(py::handle given, const std::string& where, bool is_list) {
  using Number = typename Row<T>::Type;
  std::optional<double> most;
  if (std::is_unsigned_v<Number>) most = double(std::numeric_limits<Number>::max());
  const py::array_t<Number, py::array::c_style | py::array::forcecast> numbers(
      checked_array(given, where, is_list, Row<T>::kSize, most));
  std::vector<T> rows(size_t(numbers.size()) / Row<T>::kSize);
  if (!rows.empty()) std::memcpy(static_cast<void*>(rows.data()), numbers.data(), numbers.nbytes());
  return rows;
}

/// Calls visit(name, member) for each.
template <Record T, class Struct>
void for_each_member(Struct& record, const auto& visit) {
  static const std::vector<std::string> kNames = split_members(Twin<T>::members);
  size_t next = 0;
  std::apply([&](auto&... members) { (visit(kNames[next++], members), ...); },
             Twin<T>::tie(record));
}

template <class... Kinds>
std::variant<Kinds...> variant_from(py::handle given, const std::string& where,
                                    std::variant<Kinds...>*) {
  std::optional<std::variant<Kinds...>> found;
  ((py::isinstance(given, lookup(Twin<Kinds>::name)) && (found = from<Kinds>(given, where))) ||
   ...);
  if (!found)
    refuse(given, where,
           (std::string() + ... + (", " + std::string(Twin<Kinds>::name))).replace(0, 1, "one of"));
  return *std::move(found);
}

template <class T>
T from(py::handle given, const std::string& where) {
  if constexpr (requires { Twin<T>::name; })
    if (!py::isinstance(given, lookup(Twin<T>::name)))
      refuse(given, where, std::string("a ") + Twin<T>::name);

  if constexpr (Record<T>) {
    T record{};
    for_each_member<T>(record, [&]<class Member>(const std::string& name, Member& member) {
      member = from<Member>(given.attr(name.c_str()), where + "." + name);
    });
    return record;
  } else if constexpr (std::is_enum_v<T>) {
    return T(given.attr("value").cast<int>());
  } else if constexpr (std::is_same_v<T, TriangleMesh>) {
    return T(from<std::remove_cvref_t<decltype(std::declval<T>().mesh())>>(given.attr("mesh"),
                                                                           where + ".mesh"));
  } else if constexpr (std::is_same_v<T, Collection> || std::is_same_v<T, Cache>) {
    return given.cast<T>();
  } else if constexpr (std::is_base_of_v<Value, T>) {
    using Constant = std::conditional_t<std::is_same_v<T, ScalarValue>, float, Vec3>;
    return py::isinstance<T>(given) ? given.cast<T>() : T(from<Constant>(given, where));
  } else if constexpr (std::is_same_v<T, BodyOrPiece>) {
    using Body = decltype(T::body);
    using Destructible = decltype(T::destructible);
    if (given.is_none()) return {};
    if (!py::isinstance<py::tuple>(given) || py::len(given) != 2) return from<Body>(given, where);
    return {from<Destructible>(given[py::int_(0)], where),
            from<uint32_t>(given[py::int_(1)], where)};
  } else if constexpr (std::is_same_v<T, std::string>) {
    return text_from(given, where);
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    if (py::detail::make_caster<T> caster; caster.load(given, true)) return static_cast<T&>(caster);
    refuse(given, where, "a path");
  } else if constexpr (std::is_same_v<T, bool>) {
    if (py::detail::make_caster<T> caster; caster.load(given, false)) return caster;
    refuse(given, where, "True or False");
  } else if constexpr (Numeric<T>) {
    return rows_from<T>(given, where, false)[0];
  } else if constexpr (kIs<T, std::optional>) {
    return given.is_none() ? T() : T(from<typename T::value_type>(given, where));
  } else if constexpr (kIs<T, std::variant>) {
    return variant_from(given, where, static_cast<T*>(nullptr));
  } else if constexpr (Numeric<typename T::value_type>) {
    return rows_from<typename T::value_type>(given, where, true);
  } else {
    if (!py::isinstance<py::iterable>(given) || py::isinstance<py::str>(given))
      refuse(given, where, "a list");
    T items;
    for (const py::handle item : given)
      items.push_back(
          from<typename T::value_type>(item, where + "[" + std::to_string(items.size()) + "]"));
    return items;
  }
}

/// A struct of options, from keyword arguments.
template <Record T>
T from_keywords(const py::dict& keywords) {
  const py::dict rest = keywords.attr("copy")();
  T options{};
  for_each_member<T>(options, [&]<class Member>(const std::string& name, Member& member) {
    if (rest.contains(name)) member = from<Member>(rest.attr("pop")(name), name);
  });
  if (!rest.empty())
    throw py::type_error("unexpected keyword argument " +
                         std::string(py::repr(rest.begin()->first)));
  return options;
}

template <class T>
py::object to_python(const T& value) {
  if constexpr (Record<T>) {
    py::dict members;
    for_each_member<T>(value, [&](const std::string& name, const auto& member) {
      members[name.c_str()] = to_python(member);
    });
    if constexpr (std::is_same_v<T, Texture>)
      members["bytes"] = members["bytes"].attr("view")("u1");
    return lookup(Twin<T>::name)(**members);
  } else if constexpr (std::is_enum_v<T>) {
    return lookup(Twin<T>::name)(int(value));
  } else if constexpr (std::is_same_v<T, TriangleMesh>) {
    return lookup(Twin<T>::name)(to_python(value.mesh()));
  } else if constexpr (std::is_same_v<T, BodyOrPiece>) {
    if (value.destructible) return py::make_tuple(to_python(value.destructible), value.piece);
    return value.body ? to_python(value.body) : py::none();
  } else if constexpr (std::is_same_v<T, std::string>) {
    return text_to_python(value);
  } else if constexpr (Numeric<T> && !std::is_arithmetic_v<T>) {
    return py::tuple(to_python(std::vector{value})[py::int_(0)].attr("tolist")());
  } else if constexpr (kIs<T, std::optional>) {
    return value ? to_python(*value) : py::none();
  } else if constexpr (kIs<T, std::variant>) {
    return std::visit([](const auto& held) { return to_python(held); }, value);
  } else if constexpr (!kIs<T, std::vector>) {
    return py::cast(value, py::return_value_policy::copy);
  } else if constexpr (Numeric<typename T::value_type>) {
    using Item = typename T::value_type;
    using Number = typename Row<Item>::Type;
    std::vector<size_t> shape{value.size()};
    if (Row<Item>::kSize > 1) shape.push_back(Row<Item>::kSize);
    const py::array_t<Number> array(shape, reinterpret_cast<const Number*>(value.data()));
    // Bytes are flags, and as numbers they would index where a mask is meant.
    return std::is_same_v<Item, uint8_t> ? array.attr("view")("bool") : py::object(array);
  } else {
    py::list items;
    for (const auto& item : value) items.append(to_python(item));
    return items;
  }
}

}  // namespace rubble::python
