// The file of named arrays that collections, caches and snapshots are kept in. See docs/formats.md.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <rubble/array.hpp>
#include <rubble/math.hpp>
#include <rubble/result.hpp>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace rubble {

enum class FileKind { Other, Collection, Cache, Snapshot };

/// In the order of Array's alternatives.
enum class ValueType : uint8_t { U8, I32, U32, F32, F64 };

enum class Packing : uint8_t {
  Plain,
  Planes,  ///< Every value's first byte, then every second byte...: better for small numbers.
};

/// The type of the values that a row is made of. Specialise it for a struct of your own.
template <class Row>
inline constexpr ValueType kValueType = [] {
  static_assert(std::is_enum_v<Row> && sizeof(Row) == 1, "kValueType needs a specialisation");
  return ValueType::U8;
}();
// clang-format off
template <> inline constexpr ValueType kValueType<char> = ValueType::U8;
template <> inline constexpr ValueType kValueType<uint8_t> = ValueType::U8;
template <> inline constexpr ValueType kValueType<int32_t> = ValueType::I32;
template <> inline constexpr ValueType kValueType<uint32_t> = ValueType::U32;
template <> inline constexpr ValueType kValueType<float> = ValueType::F32;
template <> inline constexpr ValueType kValueType<double> = ValueType::F64;
template <> inline constexpr ValueType kValueType<Vec2> = ValueType::F32;
template <> inline constexpr ValueType kValueType<Vec3> = ValueType::F32;
template <> inline constexpr ValueType kValueType<Mat3> = ValueType::F32;
template <class T, size_t N> inline constexpr ValueType kValueType<std::array<T, N>> = kValueType<T>;
// clang-format on

constexpr size_t size_of(ValueType type) {
  return type == ValueType::U8 ? 1 : type == ValueType::F64 ? 8 : 4;
}

constexpr uint64_t kMaxUnpacked = uint64_t(4) << 30;  // Bytes.
constexpr const char* kTooLarge = "is over the limit of 4 GiB when unpacked";

/// Rows in memory that is someone else's.
struct RowsView {
  ValueType type;
  uint32_t width;
  std::span<const std::byte> bytes;
};

RowsView view_of(const Array& array);

template <class Rows, class Row = typename Rows::value_type>
RowsView view_of(const Rows& rows) {
  return {kValueType<Row>, sizeof(Row) / size_of(kValueType<Row>), std::as_bytes(std::span(rows))};
}

/// Streams arrays to disk. The file appears at finish(); without that, nothing is left behind.
class ContainerWriter {
 public:
  static Result<ContainerWriter> create(const std::filesystem::path& path, FileKind kind);
  /// Appends to `bytes` instead.
  static ContainerWriter create(std::vector<uint8_t>& bytes, FileKind kind);
  ContainerWriter(ContainerWriter&&) noexcept;
  ContainerWriter& operator=(ContainerWriter&&) noexcept;
  ~ContainerWriter();

  /// Starts an array, or adds rows of the same type to one. They begin a new chunk, so they can
  /// be read without those before them. After an error it does nothing.
  void append(const std::string& name, RowsView rows, Packing packing = Packing::Plain);

  /// The first error so far.
  const Result<void>& status() const;
  Result<void> finish();

 private:
  struct State;
  explicit ContainerWriter(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// An open file, whose arrays are read as they are needed, from any threads.
class ContainerReader {
 public:
  static Result<ContainerReader> open(const std::filesystem::path& path, FileKind kind);
  /// The bytes must outlive it. Errors call them `name`.
  static Result<ContainerReader> open(std::span<const uint8_t> bytes, const std::string& name,
                                      FileKind kind);

  /// Those that start with `prefix`, in the order in which they were written.
  std::vector<std::string> names(std::string_view prefix = {}) const;
  bool contains(const std::string& name) const;
  /// The bytes in the file of the arrays that start with `prefix`.
  uint64_t stored_size(std::string_view prefix) const;

  /// An array of any type.
  Result<Array> read_array(const std::string& name) const;

  /// An error unless the array exists and its rows are of this type.
  template <class Row>
  Result<uint64_t> row_count(const std::string& name) const {
    return row_count(name, kValueType<Row>, sizeof(Row));
  }

  template <class Row>
  Result<std::vector<Row>> read(const std::string& name, uint64_t first, uint64_t count) const {
    const auto total = row_count<Row>(name);
    if (!total) return total.error();
    if (first > *total || count > *total - first) return invalid(name, "is too short");
    if (count > kMaxUnpacked / sizeof(Row)) return invalid(name, kTooLarge);
    std::vector<Row> rows(count);
    const auto done =
        read_bytes(name, first * sizeof(Row), std::as_writable_bytes(std::span(rows)));
    if (!done) return done.error();
    return rows;
  }

  template <class Row>
  Result<std::vector<Row>> read(const std::string& name) const {
    const auto total = row_count<Row>(name);
    if (!total) return total.error();
    return read<Row>(name, 0, *total);
  }

  /// Writes a file of the same arrays, but for those whose names start with `unwanted`. It checks
  /// their checksums, and does not unpack them.
  Result<void> copy_to(const std::filesystem::path& path, std::string_view unwanted) const;

  /// One that names the file.
  Error error(const std::string& cause) const;
  /// The same, for contents that are intact but make no sense.
  Error invalid(const std::string& fault) const;
  Error invalid(const std::string& array, const std::string& fault) const;

 private:
  struct State;
  explicit ContainerReader(std::shared_ptr<State> state) : state_(std::move(state)) {}
  static Result<ContainerReader> begin(std::shared_ptr<State> state, FileKind kind);
  Result<uint64_t> row_count(const std::string& name, ValueType type, size_t row_size) const;
  Result<void> read_bytes(const std::string& name, uint64_t start, std::span<std::byte> out) const;

  std::shared_ptr<State> state_;
};

}  // namespace rubble
