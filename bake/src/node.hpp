// Reads checked values out of a JSON tree, by tables of keys.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <rubble/math.hpp>
#include <rubble/result.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "json_tree.hpp"

namespace rubble::baking {

/// The numbers that a key accepts, both ends included.
struct Limits {
  double low, high;
  std::string_view unit;
};

// Far beyond real use, and near enough that single precision cannot overflow.
constexpr Limits kCoordinate{-1e6, 1e6, "m"};
constexpr Limits kLength{1e-6, 1e6, "m"};
constexpr Limits kFactor{-1e6, 1e6};
constexpr Limits kShare{0, 1};

/// Where a tree came from.
struct Source {
  std::filesystem::path file;  ///< Empty for the command line.
  std::vector<std::string> warnings;
};

class Node;
using Reader = std::function<void(const Node&)>;

/// A row of the table that describes an object.
struct Key {
  std::string_view name;
  Reader read;
  bool required = false;
};
constexpr bool kRequired = true;

/// A value and its place in the file. Whatever finds a fault throws an Error that names the place.
/// A node must not outlive the one that it came from.
class Node {
 public:
  Node(const JsonValue& root, Source& source) : value_(root), source_(source) {}

  /// "FILE:LINE: bodies[2].shape", or a flag.
  std::string place() const;
  /// A key as the user would write it: in quotes, or as a flag.
  std::string spelling(std::string_view key) const;
  [[noreturn]] void fail(const std::string& cause) const;
  void warn(const std::string& doubt) const;
  void check(const Result<void>& result) const;

  bool is_text() const { return value_.kind == JsonValue::Kind::String; }
  bool is_list() const { return value_.kind == JsonValue::Kind::Array; }
  bool is_object() const { return value_.kind == JsonValue::Kind::Object; }
  bool is_null() const { return value_.kind == JsonValue::Kind::Null; }
  bool boolean() const;
  double number(const Limits& limits) const;
  uint64_t whole(uint64_t low, uint64_t high) const;
  const std::string& text() const;
  /// Written relative to the file.
  std::filesystem::path path() const;
  Vec3d vector(const Limits& limits) const;
  /// Normalised, with a warning if that changes it much.
  Quat rotation() const;
  std::vector<Node> items() const;
  /// A list of exactly `count`, such as `wanted` shows.
  std::vector<Node> tuple(size_t count, std::string wanted) const;

  /// Reads an object's members in the table's order. One that is not in the table is a fault.
  void read(const std::vector<Key>& table) const;
  std::optional<Node> find(std::string_view key) const;
  Node at(std::string_view key) const;

  /// What this text stands for.
  template <class T>
  T choice(const std::vector<std::pair<std::string_view, T>>& options) const {
    std::vector<std::string_view> names;
    names.reserve(options.size());
    for (const auto& option : options) names.push_back(option.first);
    return options[index_in(names)].second;
  }

 private:
  Node(const JsonValue& value, const Node& parent)
      : value_(value), source_(parent.source_), parent_(&parent) {}

  bool is_flag() const { return source_.file.empty(); }
  std::string key_path() const;
  void expect(JsonValue::Kind kind, std::string_view wanted) const;
  size_t index_in(const std::vector<std::string_view>& names) const;

  const JsonValue& value_;
  Source& source_;
  const Node* parent_ = nullptr;
};

// Readers that store a value.
Reader into(bool& target);
Reader into(std::string& target);
Reader into(std::filesystem::path& target);
Reader into(Quat& target);
Reader into(float& target, const Limits& limits);
Reader into(double& target, const Limits& limits);
Reader into(Vec3& target, const Limits& limits);
Reader into_count(uint32_t& target);

}  // namespace rubble::baking
