#include "container/format.hpp"

#include <algorithm>
#include <utility>

#include "core/hash.hpp"

namespace rubble::container {
namespace {

// A zstd block takes at least 4 bytes and holds at most 128 KiB.
constexpr uint64_t kMaxCompression = 32768;

/// `room` is the space in the file that no chunk has claimed yet.
bool take_chunk(std::string_view& bytes, uint64_t chunks_end, uint64_t& room, Entry& entry) {
  Chunk chunk{.start = entry.size()};
  if (!take(bytes, chunk.offset, chunk.stored_size, chunk.size, chunk.checksum)) return false;
  if (chunk.offset < kHeaderSize || chunk.offset > chunks_end) return false;
  if (chunk.stored_size > chunks_end - chunk.offset || chunk.stored_size > room) return false;
  if (chunk.size == 0 || chunk.size > kMaxChunkSize) return false;
  if (chunk.size > chunk.stored_size * kMaxCompression) return false;
  room -= chunk.stored_size;
  entry.chunks.push_back(chunk);
  return chunk.size % size_of(entry.type) == 0;
}

bool take_entry(std::string_view& bytes, uint64_t chunks_end, uint64_t& room, Entry& entry) {
  uint32_t name_size = 0, chunk_count = 0;
  if (!take(bytes, name_size) || name_size > bytes.size()) return false;
  entry.name = bytes.substr(0, name_size);
  bytes.remove_prefix(name_size);
  if (!take(bytes, entry.type, entry.packing, entry.width, chunk_count)) return false;
  if (entry.type > ValueType::F64 || entry.packing > Packing::Planes || entry.width == 0)
    return false;
  for (uint32_t i = 0; i < chunk_count; ++i)
    if (!take_chunk(bytes, chunks_end, room, entry)) return false;
  return entry.size() % entry.row_size() == 0;
}

// The size is a constant so that the compiler can vectorise the loop.
template <size_t kSize, bool kSplit>
void transpose(std::span<const std::byte> from, std::byte* __restrict to) {
  const size_t count = from.size() / kSize;
  for (size_t value = 0; value < count; ++value) {
    for (size_t byte = 0; byte < kSize; ++byte) {
      const size_t in_value = value * kSize + byte, in_plane = byte * count + value;
      to[kSplit ? in_plane : in_value] = from[kSplit ? in_value : in_plane];
    }
  }
}

template <bool kSplit>
void transpose(std::span<const std::byte> from, ValueType type, std::byte* to) {
  switch (size_of(type)) {
    case 1: return transpose<1, kSplit>(from, to);
    case 4: return transpose<4, kSplit>(from, to);
    default: return transpose<8, kSplit>(from, to);
  }
}

}  // namespace

const Entry* Table::find(const std::string& name) const {
  const auto found = index_.find(name);
  return found == index_.end() ? nullptr : &entries_[found->second];
}

Entry& Table::insert(Entry entry) {
  const auto [place, is_new] = index_.emplace(entry.name, entries_.size());
  if (is_new) entries_.push_back(std::move(entry));
  return entries_[place->second];
}

bool Table::is_too_large() const {
  constexpr std::string_view kReadInParts[] = {"motion.move", "motion.status", "event.",
                                               "bond_sample.levels"};
  uint64_t total = 0;
  for (const Entry& entry : entries_)
    if (std::ranges::none_of(kReadInParts,
                             [&](auto start) { return entry.name.starts_with(start); }))
      total += entry.size();
  return total > kMaxUnpacked;
}

std::string Table::encode() const {
  std::string bytes;
  for (const Entry& entry : entries_) {
    put(bytes, uint32_t(entry.name.size()));
    bytes += entry.name;
    put(bytes, entry.type, entry.packing, entry.width, uint32_t(entry.chunks.size()));
    for (const Chunk& chunk : entry.chunks)
      put(bytes, chunk.offset, chunk.stored_size, chunk.size, chunk.checksum);
  }
  return bytes;
}

std::optional<Table> Table::decode(std::string_view bytes, uint64_t chunks_end) {
  Table table;
  for (uint64_t room = chunks_end - kHeaderSize; !bytes.empty();) {
    Entry entry;
    if (!take_entry(bytes, chunks_end, room, entry) || table.find(entry.name)) return std::nullopt;
    table.insert(std::move(entry));
  }
  return table;
}

std::string header_of(FileKind kind) {
  std::string header(magic_of(kind));
  put(header, kVersion);
  return header;
}

std::string ending_of(const Table& table, FileKind kind) {
  std::string end = table.encode();
  put(end, uint64_t(end.size()), hash_bytes(end.data(), end.size()));
  return end += magic_of(kind);
}

void split_planes(std::span<const std::byte> values, ValueType type, std::byte* planes) {
  transpose<true>(values, type, planes);
}

void join_planes(std::span<const std::byte> planes, ValueType type, std::byte* values) {
  transpose<false>(planes, type, values);
}

}  // namespace rubble::container
