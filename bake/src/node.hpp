// Reads checked values out of a JSON tree, by tables of keys.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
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
  Node(const JsonValue& root, const std::filesystem::path& file) : value_(root), file_(file) {}

  /// "FILE:LINE: bodies[2].shape"
  std::string place() const;
  [[noreturn]] void fail(const std::string& cause) const;
  void check(const Result<void>& result) const;

  bool is_text() const { return value_.kind == JsonValue::Kind::String; }
  bool boolean() const;
  double number(const Limits& limits) const;
  uint64_t whole(uint64_t low, uint64_t high) const;
  const std::string& text() const;
  /// Written relative to the file.
  std::filesystem::path path() const;
  Vec3d vector(const Limits& limits) const;
  /// Normalised.
  Quat rotation() const;
  std::vector<Node> items() const;

  /// Reads an object's members in the table's order. One that is not in the table is a fault.
  void read(const std::vector<Key>& table) const;
  std::optional<Node> find(std::string_view key) const;
  Node at(std::string_view key) const;

  /// What this text stands for.
  template <class T>
  T choice(std::initializer_list<std::pair<std::string_view, T>> options) const {
    std::vector<std::string_view> names;
    for (const auto& option : options) names.push_back(option.first);
    return options.begin()[index_in(names)].second;
  }

 private:
  Node(const JsonValue& value, const Node& parent)
      : value_(value), file_(parent.file_), parent_(&parent) {}

  std::string key_path() const;
  void expect(JsonValue::Kind kind, std::string_view wanted) const;
  std::vector<Node> tuple(size_t count, std::string_view wanted) const;
  size_t index_in(const std::vector<std::string_view>& names) const;

  const JsonValue& value_;
  const std::filesystem::path& file_;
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

}  // namespace rubble::baking
