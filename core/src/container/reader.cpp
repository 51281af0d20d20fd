#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <mutex>
#include <system_error>
#include <utility>

#include "container/format.hpp"
#include "core/container.hpp"
#include "core/file.hpp"
#include "core/hash.hpp"

namespace rubble {

using namespace container;

namespace {

/// A file that is read in parts, from any threads.
class InputFile {
 public:
  Result<void> open(const std::filesystem::path& path) {
    path_ = path.string();
    // Opening a pipe would wait for a writer.
    std::error_code missing;
    const auto status = std::filesystem::status(path, missing);
    if (is_directory(status)) return error("cannot read: it is a folder");
    if (is_other(status)) return error("cannot read: it is not an ordinary file");
    stream_.open(path, std::ios::binary | std::ios::ate);
    if (!stream_) return error("cannot read: " + std::generic_category().message(errno));
    size_ = uint64_t(stream_.tellg());
    return {};
  }

  void open(std::span<const uint8_t> bytes, const std::string& name) {
    path_ = name;
    memory_ = {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    size_ = bytes.size();
  }

  uint64_t size() const { return size_; }
  Error error(const std::string& cause) const { return {path_ + ": " + cause}; }

  Result<std::string> read(uint64_t offset, size_t size) {
    if (!stream_.is_open()) return std::string(memory_.substr(offset, size));
    std::string bytes(size, '\0');
    const std::lock_guard lock(mutex_);
    stream_.clear();
    if (stream_.seekg(std::streamoff(offset)).read(bytes.data(), std::streamsize(size)))
      return bytes;
    return error(stream_.eof() ? "the file was cut short while it was open"
                               : "cannot read: " + std::generic_category().message(errno));
  }

  Result<std::string> read_header() { return read(0, std::min<uint64_t>(size_, kHeaderSize)); }

 private:
  std::string path_;
  std::ifstream stream_;
  std::string_view memory_;  // Unless the stream is open.
  uint64_t size_ = 0;
  std::mutex mutex_;
};

FileKind kind_of(std::string_view header) {
  for (const FileKind kind : {FileKind::Collection, FileKind::Cache, FileKind::Snapshot})
    if (header.starts_with(magic_of(kind))) return kind;
  return FileKind::Other;
}

std::string name_of(FileKind kind) {
  if (kind == FileKind::Snapshot) return "snapshot (.rsnap)";
  return kind == FileKind::Collection ? "collection (.rgc)" : "cache (.rcache)";
}

const char* const kCutShort = "the file is cut short, or its end is damaged";

Result<void> check_header(InputFile& file, FileKind expected) {
  const auto header = file.read_header();
  if (!header) return header.error();
  if (header->empty()) return file.error("the file is empty");
  if (magic_of(expected).starts_with(*header)) return file.error(kCutShort);
  const FileKind kind = kind_of(*header);
  if (kind == FileKind::Other) return file.error("not a rubble " + name_of(expected));
  if (kind != expected)
    return file.error("this is a " + name_of(kind) + ", not a " + name_of(expected));
  std::string_view rest = std::string_view(*header).substr(kMagicSize);
  uint32_t version = 0;
  if (!take(rest, version)) return file.error(kCutShort);
  if (version == 0) return file.error("the file is damaged: its format version is 0");
  if (version > kVersion)
    return file.error("written by a newer rubble: its format version is " +
                      std::to_string(version) + ", and this one reads up to " +
                      std::to_string(kVersion));
  return {};
}

Result<Table> read_table(InputFile& file, FileKind kind) {
  if (file.size() < kHeaderSize + kFooterSize) return file.error(kCutShort);
  const uint64_t table_end = file.size() - kFooterSize;
  const auto footer = file.read(table_end, kFooterSize);
  if (!footer) return footer.error();
  std::string_view rest = *footer;
  uint64_t size = 0, checksum = 0;
  if (!take(rest, size, checksum) || rest != magic_of(kind) || size > table_end - kHeaderSize)
    return file.error(kCutShort);
  const auto bytes = file.read(table_end - size, size);
  if (!bytes) return bytes.error();
  if (hash_bytes(bytes->data(), size) != checksum)
    return file.error("the file is damaged: its table fails its checksum");
  auto table = Table::decode(*bytes, table_end - size);
  if (!table) return file.error("the file is damaged: its table makes no sense");
  if (table->is_too_large()) return file.error(std::string("the file ") + kTooLarge);
  return std::move(*table);
}

/// Reads the chunks of one array.
class ChunkReader {
 public:
  ChunkReader(InputFile& file, const Entry& entry) : file_(file), entry_(entry) {}

  Result<std::string> read_stored(const Chunk& chunk) {
    auto stored = file_.read(chunk.offset, chunk.stored_size);
    if (stored && hash_bytes(stored->data(), stored->size()) != chunk.checksum)
      return damaged("fails its checksum");
    return stored;
  }

  Result<void> read(const Chunk& chunk, std::byte* out) {
    const auto stored = read_stored(chunk);
    if (!stored) return stored.error();
    if (!zstd_) zstd_.reset(ZSTD_createDCtx());
    if (!zstd_) return file_.error("cannot read: out of memory");
    const bool in_planes = entry_.packing == Packing::Planes;
    if (in_planes) planes_.resize(chunk.size);
    if (ZSTD_decompressDCtx(zstd_.get(), in_planes ? planes_.data() : out, chunk.size,
                            stored->data(), stored->size()) != chunk.size)
      return damaged("does not decompress to its stated size");
    if (in_planes) join_planes(planes_, entry_.type, out);
    return {};
  }

 private:
  Error damaged(const std::string& fault) const {
    return file_.error("the file is damaged: the array \"" + entry_.name + "\" " + fault);
  }

  InputFile& file_;
  const Entry& entry_;
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> zstd_{nullptr, ZSTD_freeDCtx};
  std::vector<std::byte> planes_;
};

decltype(Array::values) zeros(ValueType type, size_t count) {
  switch (type) {
    case ValueType::U8: return std::vector<uint8_t>(count);
    case ValueType::I32: return std::vector<int32_t>(count);
    case ValueType::U32: return std::vector<uint32_t>(count);
    case ValueType::F32: return std::vector<float>(count);
    default: return std::vector<double>(count);
  }
}

}  // namespace

struct ContainerReader::State {
  InputFile file;
  FileKind kind = FileKind::Other;
  Table table;
};

Result<ContainerReader> ContainerReader::open(const std::filesystem::path& path, FileKind kind) {
  auto state = std::make_shared<State>();
  if (const auto opened = state->file.open(path); !opened) return opened.error();
  return begin(std::move(state), kind);
}

Result<ContainerReader> ContainerReader::open(std::span<const uint8_t> bytes,
                                              const std::string& name, FileKind kind) {
  auto state = std::make_shared<State>();
  state->file.open(bytes, name);
  return begin(std::move(state), kind);
}

Result<ContainerReader> ContainerReader::begin(std::shared_ptr<State> state, FileKind kind) {
  if (const auto known = check_header(state->file, kind); !known) return known.error();
  auto table = read_table(state->file, kind);
  if (!table) return table.error();
  state->kind = kind;
  state->table = std::move(*table);
  return ContainerReader(std::move(state));
}

std::vector<std::string> ContainerReader::names(std::string_view prefix) const {
  std::vector<std::string> names;
  for (const Entry& entry : state_->table.entries())
    if (entry.name.starts_with(prefix)) names.push_back(entry.name);
  return names;
}

bool ContainerReader::contains(const std::string& name) const {
  return state_->table.find(name) != nullptr;
}

uint64_t ContainerReader::stored_size(std::string_view prefix) const {
  uint64_t size = 0;
  for (const Entry& entry : state_->table.entries())
    if (entry.name.starts_with(prefix))
      for (const Chunk& chunk : entry.chunks) size += chunk.stored_size;
  return size;
}

Result<Array> ContainerReader::read_array(const std::string& name) const {
  const Entry* entry = state_->table.find(name);
  if (!entry) return invalid(name, "is missing");
  if (entry->size() > kMaxUnpacked) return invalid(name, kTooLarge);
  Array array{name, entry->width, zeros(entry->type, entry->size() / size_of(entry->type))};
  const auto bytes = std::visit(
      [](auto& values) { return std::as_writable_bytes(std::span(values)); }, array.values);
  if (const auto done = read_bytes(name, 0, bytes); !done) return done.error();
  return array;
}

Result<void> ContainerReader::copy_to(const std::filesystem::path& path,
                                      std::string_view unwanted) const {
  const auto file = OutputFile::create(path);
  if (!file) return file.error();
  if (auto written = (*file)->write(header_of(state_->kind)); !written) return written;
  Table table;
  uint64_t offset = kHeaderSize;
  for (const Entry& entry : state_->table.entries()) {
    if (entry.name.starts_with(unwanted)) continue;
    ChunkReader reader(state_->file, entry);
    for (Chunk& chunk : table.insert(entry).chunks) {
      const auto stored = reader.read_stored(chunk);
      if (!stored) return stored.error();
      if (auto written = (*file)->write(*stored); !written) return written;
      chunk.offset = std::exchange(offset, offset + chunk.stored_size);
    }
  }
  if (auto written = (*file)->write(ending_of(table, state_->kind)); !written) return written;
  return (*file)->finish();
}

Error ContainerReader::error(const std::string& cause) const { return state_->file.error(cause); }

Error ContainerReader::invalid(const std::string& fault) const {
  return error("the file is not valid: " + fault);
}

Error ContainerReader::invalid(const std::string& array, const std::string& fault) const {
  return invalid("the array \"" + array + "\" " + fault);
}

Result<uint64_t> ContainerReader::row_count(const std::string& name, ValueType type,
                                            size_t row_size) const {
  const Entry* entry = state_->table.find(name);
  if (!entry) return invalid(name, "is missing");
  if (entry->type != type || entry->row_size() != row_size)
    return invalid(name, "has the wrong type or width");
  return entry->size() / row_size;
}

Result<void> ContainerReader::read_bytes(const std::string& name, uint64_t start,
                                         std::span<std::byte> out) const {
  const Entry& entry = *state_->table.find(name);
  ChunkReader reader(state_->file, entry);
  auto chunk = std::partition_point(entry.chunks.begin(), entry.chunks.end(),
                                    [&](const Chunk& c) { return c.start + c.size <= start; });
  for (; !out.empty(); ++chunk) {
    const size_t skip = start - chunk->start, size = std::min(out.size(), chunk->size - skip);
    const bool partial = size < chunk->size;
    std::vector<std::byte> whole(partial ? chunk->size : 0);
    if (auto done = reader.read(*chunk, partial ? whole.data() : out.data()); !done) return done;
    if (partial) std::copy_n(whole.data() + skip, size, out.data());
    start += size;
    out = out.subspan(size);
  }
  return {};
}

}  // namespace rubble
