#include "node.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "bake/settings.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

using Kind = JsonValue::Kind;

std::string describe(const JsonValue& value) {
  switch (value.kind) {
    case Kind::Null: return "null";
    case Kind::Boolean: return value.boolean ? "true" : "false";
    case Kind::Number: return to_text(value.number);
    case Kind::String: return value.text.size() <= 40 ? in_quotes(value.text) : "text";
    case Kind::Array: return "a list of " + std::to_string(value.children.size());
    case Kind::Object: break;
  }
  return "an object";
}

}  // namespace

std::string Node::key_path() const {
  if (!parent_) return {};
  const std::string above = parent_->key_path();
  if (parent_->value_.kind == Kind::Array)
    return above + "[" + std::to_string(&value_ - parent_->value_.children.data()) + "]";
  return above.empty() ? value_.key : above + "." + value_.key;
}

std::string Node::place() const {
  if (is_flag()) return !parent_ ? "" : value_.key.empty() ? parent_->place() : flag_of(value_.key);
  return source_.file.string() + ":" + std::to_string(value_.line) +
         (parent_ ? ": " + key_path() : "");
}

std::string Node::spelling(std::string_view key) const {
  return is_flag() ? flag_of(key) : in_quotes(key);
}

void Node::fail(const std::string& cause) const {
  throw Error{place().empty() ? cause : place() + ": " + cause};
}

void Node::warn(const std::string& doubt) const {
  source_.warnings.push_back(place() + ": " + doubt);
}

void Node::check(const Result<void>& result) const {
  if (!result) fail(result.error().message);
}

void Node::expect(Kind kind, std::string_view wanted) const {
  if (value_.kind != kind) fail("expected " + std::string(wanted) + ", not " + describe(value_));
}

bool Node::boolean() const {
  expect(Kind::Boolean, "true or false");
  return value_.boolean;
}

double Node::number(const Limits& limits) const {
  expect(Kind::Number, "a number");
  if (value_.number < limits.low || value_.number > limits.high)
    fail("must be from " + to_text(limits.low) + " to " + to_text(limits.high) +
         (limits.unit.empty() ? "" : " ") + std::string(limits.unit) + ", not " + describe(value_));
  return value_.number;
}

uint64_t Node::whole(uint64_t low, uint64_t high) const {
  expect(Kind::Number, "a whole number");
  std::optional<uint64_t> result = value_.whole;
  const double number = value_.number;
  if (!result && number >= 0 && number <= 0x1p53 && number == std::floor(number))
    result = uint64_t(number);  // Written as 500.0 or 1e3.
  if (!result || *result < low || *result > high)
    fail("must be a whole number from " + std::to_string(low) + " to " + std::to_string(high) +
         ", not " + describe(value_));
  return *result;
}

const std::string& Node::text() const {
  expect(Kind::String, "text in quotes");
  return value_.text;
}

std::filesystem::path Node::path() const {
  if (text().empty() || text().find('\0') != std::string::npos)
    fail("expected the name of a file, not " + describe(value_));
  return source_.file.parent_path() / text();
}

std::vector<Node> Node::items() const {
  expect(Kind::Array, "a list");
  std::vector<Node> result;
  result.reserve(value_.children.size());
  for (const JsonValue& child : value_.children) result.push_back(Node(child, *this));
  return result;
}

std::vector<Node> Node::tuple(size_t count, std::string wanted) const {
  if (value_.kind == Kind::Array && value_.children.size() == count) return items();
  if (is_flag()) std::erase_if(wanted, [](char c) { return c == '[' || c == ']' || c == ' '; });
  fail("expected " + wanted + ", not " + describe(value_));
}

Vec3d Node::vector(const Limits& limits) const {
  const std::vector<Node> parts = tuple(3, "[x, y, z]");
  return {parts[0].number(limits), parts[1].number(limits), parts[2].number(limits)};
}

Quat Node::rotation() const {
  std::array<double, 4> q{};
  const std::vector<Node> parts = tuple(4, "a quaternion, [x, y, z, w]");
  for (size_t i = 0; i < q.size(); ++i) q[i] = parts[i].number({-1e6, 1e6});
  const double size = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  if (size < 1e-6) fail("a quaternion cannot be zero; no rotation is [0, 0, 0, 1]");
  if (std::abs(size - 1) > 0.02)  // More than rounding to two decimals explains.
    warn("its length is " + to_text(rounded(float(size), 3)) +
         ", not 1, so it was normalised. It is a quaternion, not an axis and "
         "an angle: a quarter turn about y is [0, 0.7071, 0, 0.7071]");
  return {float(q[0] / size), float(q[1] / size), float(q[2] / size), float(q[3] / size)};
}

std::optional<Node> Node::find(std::string_view key) const {
  expect(Kind::Object, "an object");
  for (const JsonValue& child : value_.children)
    if (child.key == key) return Node(child, *this);
  return std::nullopt;
}

Node Node::at(std::string_view key) const {
  const std::optional<Node> member = find(key);
  if (!member) fail(in_quotes(key) + " is missing");
  return *member;
}

void Node::read(const std::vector<Key>& table) const {
  expect(Kind::Object, "an object");
  std::vector<std::string_view> names(table.size());
  std::transform(table.begin(), table.end(), names.begin(), [](auto& key) { return key.name; });
  for (const JsonValue& child : value_.children) {
    if (std::find(names.begin(), names.end(), child.key) == names.end())
      Node(child, *this).fail("unknown key; " + suggestion(child.key, names));
    if (const JsonValue& first = at(child.key).value_; &first != &child)
      Node(child, *this).fail("given twice, first on line " + std::to_string(first.line));
  }
  for (const Key& key : table)
    if (key.required || find(key.name)) key.read(at(key.name));
}

size_t Node::index_in(const std::vector<std::string_view>& names) const {
  const auto match = std::find(names.begin(), names.end(), text());
  if (match == names.end()) fail(describe(value_) + " is unknown; " + suggestion(text(), names));
  return match - names.begin();
}

Reader into(bool& target) {
  return [&target](const Node& node) { target = node.boolean(); };
}
Reader into(std::string& target) {
  return [&target](const Node& node) { target = node.text(); };
}
Reader into(std::filesystem::path& target) {
  return [&target](const Node& node) { target = node.path(); };
}
Reader into(Quat& target) {
  return [&target](const Node& node) { target = node.rotation(); };
}
Reader into(float& target, const Limits& limits) {
  return [&target, limits](const Node& node) { target = float(node.number(limits)); };
}
Reader into(double& target, const Limits& limits) {
  return [&target, limits](const Node& node) { target = node.number(limits); };
}
Reader into(Vec3& target, const Limits& limits) {
  return [&target, limits](const Node& node) { target = Vec3(node.vector(limits)); };
}
Reader into_count(uint32_t& target) {
  return [&target](const Node& node) { target = uint32_t(node.whole(0, UINT32_MAX)); };
}

}  // namespace rubble::baking
