// Between vectors of structs and named arrays. A Packer and an Unpacker take the same calls, so
// one list of those calls describes a format in both directions.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <rubble/collection.hpp>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/container.hpp"

namespace rubble {

template <>
inline constexpr ValueType kValueType<Color> = ValueType::F32;
template <>
inline constexpr ValueType kValueType<Transform> = ValueType::F32;
template <>
inline constexpr ValueType kValueType<Range> = ValueType::U32;

namespace files {

/// A member, a member's member and so on; with no `path`, the row itself.
template <class Row, class... Path>
auto& member_of(Row& row, Path... path) {
  return (row.*....*path);
}

template <class Row, class... Path>
using Member = std::remove_cvref_t<decltype(member_of(std::declval<Row&>(), Path{}...))>;

template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

class Packer {
 public:
  using Sink = std::function<void(const std::string& name, RowsView rows, Packing packing)>;

  explicit Packer(Sink sink) : sink_(std::move(sink)) {}
  explicit Packer(ContainerWriter& writer, const std::string& prefix = {})
      : sink_([&writer, prefix](const std::string& name, RowsView rows, Packing packing) {
          writer.append(prefix + name, rows, packing);
        }) {}

  template <class Rows>
  void rows(const std::string& name, const Rows& rows) {
    // Integers are mostly small or close together. Floats gain more from repeating whole.
    const RowsView view = view_of(rows);
    sink_(name, view, view.type == ValueType::U32 ? Packing::Planes : Packing::Plain);
  }

  /// Arrays that are named `stem` followed by 0, 1 and so on.
  template <class Row>
  void numbered(const std::string& stem, const std::vector<std::vector<Row>>& sets) {
    for (size_t i = 0; i < sets.size(); ++i) rows(stem + std::to_string(i), sets[i]);
  }

  /// One member of every row.
  template <class Row, class... Path>
  void column(const std::string& name, const std::vector<Row>& table, Path... path) {
    std::vector<Stored<Member<Row, Path...>>> values;
    values.reserve(table.size());
    for (const Row& row : table) values.push_back(member_of(row, path...));
    rows(name, values);
  }

  /// A member that is a string or a vector: each one's size, and then all of them joined.
  template <class Row, class... Path>
  void lists(const std::string& name, const std::vector<Row>& table, Path... path) {
    std::vector<uint32_t> sizes;
    Member<Row, Path...> joined;
    for (const Row& row : table) {
      const auto& list = member_of(row, path...);
      sizes.push_back(uint32_t(list.size()));
      joined.insert(joined.end(), list.begin(), list.end());
    }
    rows(name + ".size", sizes);
    rows(name, joined);
  }

 private:
  Sink sink_;
};

/// After its first error it does nothing.
class Unpacker {
 public:
  explicit Unpacker(const ContainerReader& reader, std::string prefix = {})
      : reader_(reader), prefix_(std::move(prefix)) {}

  const Result<void>& status() const { return status_; }

  template <class Row>
  void rows(const std::string& name, std::vector<Row>& rows) {
    if (!status_) return;
    if (auto read = reader_.read<Row>(prefix_ + name))
      rows = std::move(*read);
    else
      status_ = read.error();
  }

  template <class Row>
  void numbered(const std::string& stem, std::vector<std::vector<Row>>& sets) {
    for (size_t i = 0; reader_.contains(prefix_ + stem + std::to_string(i)); ++i)
      rows(stem + std::to_string(i), sets.emplace_back());
  }

  template <class Row, class... Path>
  void column(const std::string& name, std::vector<Row>& table, Path... path) {
    std::vector<Stored<Member<Row, Path...>>> values;
    rows(name, values);
    if (!fit(name, table, values.size())) return;
    for (size_t i = 0; i < table.size(); ++i) member_of(table[i], path...) = values[i];
  }

  template <class Row, class... Path>
  void lists(const std::string& name, std::vector<Row>& table, Path... path) {
    std::vector<uint32_t> sizes;
    std::vector<typename Member<Row, Path...>::value_type> joined;
    rows(name + ".size", sizes);
    rows(name, joined);
    uint64_t total = 0;
    for (const uint32_t size : sizes) total += size;
    if (total != joined.size()) fail(name, "is not as long as its sizes add up to");
    if (!fit(name + ".size", table, sizes.size())) return;
    const auto* next = joined.data();
    for (size_t i = 0; i < table.size(); next += sizes[i++])
      member_of(table[i], path...).assign(next, next + sizes[i]);
  }

 private:
  void fail(const std::string& name, const std::string& fault) {
    if (status_) status_ = reader_.invalid(prefix_ + name, fault);
  }

  /// The first column of a group, such as "piece", sets its length. The others must agree.
  template <class Row>
  bool fit(const std::string& name, std::vector<Row>& table, size_t count) {
    const size_t expected = lengths_.emplace(name.substr(0, name.find('.')), count).first->second;
    if (count != expected)
      fail(name, "has " + std::to_string(count) + " rows, not " + std::to_string(expected));
    if (status_) table.resize(count);
    return status_.ok();
  }

  const ContainerReader& reader_;
  std::string prefix_;
  std::map<std::string, size_t> lengths_;
  Result<void> status_;
};

}  // namespace files
}  // namespace rubble
