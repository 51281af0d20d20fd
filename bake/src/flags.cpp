// Flags become the object that a scene file would hold, and are read by the same code.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "setting_table.hpp"

namespace rubble::baking {
namespace {

using Form = Setting::Form;
using Kind = JsonValue::Kind;

JsonValue text_value(std::string_view text) {
  return {.kind = Kind::String, .text = std::string(text)};
}

template <class T>
std::optional<T> parsed(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

/// What is not a number stays text, for its reader to refuse.
JsonValue number_value(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
  const std::optional<double> number = parsed<double>(text);
  if (!number || !std::isfinite(*number)) return text_value(text);
  return {.kind = Kind::Number, .number = *number, .whole = parsed<uint64_t>(text)};
}

void add_items(std::string_view text, JsonValue (*item)(std::string_view), JsonValue& list) {
  for (size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
    end = std::min(text.size(), text.find(',', begin));
    list.children.push_back(item(text.substr(begin, end - begin)));
  }
}

JsonValue vector_value(std::string_view text) {
  if (text.find(',') == text.npos) return text_value(text);
  JsonValue list{.kind = Kind::Array};
  add_items(text, number_value, list);
  return list;
}

JsonValue value_of(Form form, const std::vector<std::string>& uses) {
  JsonValue list{.kind = Kind::Array};
  switch (form) {
    case Form::Switch: return {.kind = Kind::Boolean, .boolean = true};
    case Form::Text: return text_value(uses.back());
    case Form::Number: return number_value(uses.back());
    case Form::Vector: return vector_value(uses.back());
    case Form::Vectors:
      for (const std::string& use : uses) list.children.push_back(vector_value(use));
      break;
    case Form::Names:
      for (const std::string& use : uses) add_items(use, text_value, list);
      break;
  }
  return list;
}

template <class Target>
Result<Target> read_flags(const Flags& flags, const std::vector<Setting>& settings,
                          Target (*read)(const Node&)) try {
  JsonValue object{.kind = Kind::Object};
  for (const Setting& setting : settings) {
    const auto given = flags.find(setting.key);
    if (given == flags.end() || given->second.empty()) continue;
    object.children.push_back(value_of(setting.form, given->second));
    object.children.back().key = setting.key;
  }
  Source command_line;
  return read(Node(object, command_line));
} catch (const Error& error) {
  return error;
}

}  // namespace

std::string flag_of(std::string_view key) {
  std::string flag = "--" + std::string(key);
  std::replace(flag.begin(), flag.end(), '_', '-');
  return flag;
}

Result<ImportOptions> import_options_from(const Flags& flags) {
  return read_flags(flags, import_settings(), read_import);
}

Result<FractureRecipe> fracture_recipe_from(const Flags& flags) {
  return read_flags(flags, fracture_settings(), read_fracture);
}

}  // namespace rubble::baking
