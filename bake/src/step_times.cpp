#include "step_times.hpp"

#include <algorithm>

#include "job.hpp"
#include "json_tree.hpp"

namespace rubble::baking {
namespace {

const JsonValue* member(const JsonValue& object, std::string_view key) {
  const auto found = std::find_if(object.children.begin(), object.children.end(),
                                  [&](const JsonValue& child) { return child.key == key; });
  return found == object.children.end() ? nullptr : &*found;
}

}  // namespace

Result<std::vector<float>> step_times(std::string_view report, const std::string& name) {
  const Result<JsonValue> root = parse_json(report, name);
  if (!root) return root.error();
  const JsonValue* step_ms = member(*root, "step_ms");
  const JsonValue* each = step_ms ? member(*step_ms, "each") : nullptr;
  if (!each || each->kind != JsonValue::Kind::Array)
    return at(name, {"it is not a bake's report: it has no list step_ms.each"});
  std::vector<float> times;
  for (const JsonValue& time : each->children) {
    if (time.kind != JsonValue::Kind::Number || time.number < 0 || time.number > 1e30)
      return at(name + ":" + std::to_string(time.line),
                {"step_ms.each must hold times in milliseconds"});
    times.push_back(float(time.number));
  }
  return times;
}

}  // namespace rubble::baking
