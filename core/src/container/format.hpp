// What the container's writer and reader agree on.
#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/container.hpp"

namespace rubble::container {

static_assert(std::endian::native == std::endian::little, "files are copied to and from memory");

constexpr uint32_t kVersion = 1;
constexpr size_t kMagicSize = 8;
constexpr size_t kHeaderSize = kMagicSize + 4;      // Magic, version.
constexpr size_t kFooterSize = 8 + 8 + kMagicSize;  // The table's size and checksum, magic.
constexpr size_t kMaxChunkSize = 1 << 20;           // Before compression.

/// As in PNG, the bytes around the letters show up a transfer as text.
constexpr std::string_view magic_of(FileKind kind) {
  if (kind == FileKind::Snapshot) return "\x89RSN\r\n\x1a\n";
  return kind == FileKind::Collection ? "\x89RGC\r\n\x1a\n" : "\x89RCA\r\n\x1a\n";
}

struct Chunk {
  uint64_t offset = 0;  ///< In the file.
  uint32_t stored_size = 0, size = 0;
  uint64_t checksum = 0;  ///< Of the stored bytes.
  uint64_t start = 0;     ///< In the array's bytes. Not stored.
};

struct Entry {
  std::string name;
  ValueType type = ValueType::U8;
  Packing packing = Packing::Plain;
  uint32_t width = 1;
  std::vector<Chunk> chunks;

  uint64_t size() const { return chunks.empty() ? 0 : chunks.back().start + chunks.back().size; }
  uint64_t row_size() const { return width * size_of(type); }
};

class Table {
 public:
  const std::vector<Entry>& entries() const { return entries_; }
  const Entry* find(const std::string& name) const;
  /// The entry of that name, which is `entry` unless there was one already.
  Entry& insert(Entry entry);

  /// What a reader holds in memory is limited. So are the parts in which it reads a cache's frames.
  bool is_too_large() const;

  std::string encode() const;
  /// None unless every entry is sound and every chunk lies between the header and `chunks_end`.
  static std::optional<Table> decode(std::string_view bytes, uint64_t chunks_end);

 private:
  std::vector<Entry> entries_;
  std::map<std::string, size_t> index_;
};

/// What comes before the chunks, and after them.
std::string header_of(FileKind kind);
std::string ending_of(const Table& table, FileKind kind);

template <class... Numbers>
void put(std::string& bytes, Numbers... numbers) {
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
}

/// Takes numbers off the front of `bytes`. False if there are too few.
template <class... Numbers>
bool take(std::string_view& bytes, Numbers&... numbers) {
  if (bytes.size() < (sizeof numbers + ...)) return false;
  (bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&numbers), sizeof numbers)), ...);
  return true;
}

/// To and from Packing::Planes.
void split_planes(std::span<const std::byte> values, ValueType type, std::byte* planes);
void join_planes(std::span<const std::byte> planes, ValueType type, std::byte* values);

}  // namespace rubble::container
