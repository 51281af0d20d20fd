#include <zstd.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "container/format.hpp"
#include "core/container.hpp"
#include "core/file.hpp"
#include "core/hash.hpp"

namespace rubble {

using namespace container;

namespace {

/// Negative levels skip entropy coding, which takes time and gains little except on planes.
int compression_level(Packing packing) { return packing == Packing::Planes ? 1 : -1; }

}  // namespace

RowsView view_of(const Array& array) {
  RowsView view = std::visit([](const auto& values) { return view_of(values); }, array.values);
  view.width = array.width;
  return view;
}

struct ContainerWriter::State {
  std::string path;
  FileKind kind;
  std::unique_ptr<OutputFile> file;
  std::vector<uint8_t>* memory = nullptr;  // Unless there is a file.
  uint64_t size = 0;
  Table table;
  Result<void> status;

  std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> zstd{ZSTD_createCCtx(), ZSTD_freeCCtx};
  std::vector<std::byte> planes;
  std::string stored;

  void write(std::string_view bytes) {
    if (memory) memory->insert(memory->end(), bytes.begin(), bytes.end());
    if (file && status) status = file->write(bytes);
    size += bytes.size();
  }

  void write_chunk(Entry& entry, std::span<const std::byte> bytes) {
    if (entry.packing == Packing::Planes) {
      planes.resize(std::max(planes.size(), bytes.size()));
      split_planes(bytes, entry.type, planes.data());
      bytes = {planes.data(), bytes.size()};
    }
    stored.resize(std::max(stored.size(), ZSTD_compressBound(bytes.size())));
    const size_t stored_size =
        ZSTD_compressCCtx(zstd.get(), stored.data(), stored.size(), bytes.data(), bytes.size(),
                          compression_level(entry.packing));
    if (ZSTD_isError(stored_size)) {
      status = Error{path + ": cannot write: " + ZSTD_getErrorName(stored_size)};
      return;
    }
    entry.chunks.push_back({size, uint32_t(stored_size), uint32_t(bytes.size()),
                            hash_bytes(stored.data(), stored_size), entry.size()});
    write({stored.data(), stored_size});
  }
};

ContainerWriter::ContainerWriter(std::unique_ptr<State> state) : state_(std::move(state)) {}
ContainerWriter::ContainerWriter(ContainerWriter&&) noexcept = default;
ContainerWriter& ContainerWriter::operator=(ContainerWriter&&) noexcept = default;
ContainerWriter::~ContainerWriter() = default;

Result<ContainerWriter> ContainerWriter::create(const std::filesystem::path& path, FileKind kind) {
  auto file = OutputFile::create(path);
  if (!file) return file.error();
  auto state = std::make_unique<State>(State{path.string(), kind, std::move(*file)});
  if (!state->zstd) return Error{state->path + ": cannot write: out of memory"};
  state->write(header_of(kind));
  return ContainerWriter(std::move(state));
}

ContainerWriter ContainerWriter::create(std::vector<uint8_t>& bytes, FileKind kind) {
  auto state = std::make_unique<State>(State{"memory", kind, nullptr, &bytes});
  if (!state->zstd) state->status = Error{"out of memory"};
  state->write(header_of(kind));
  return ContainerWriter(std::move(state));
}

void ContainerWriter::append(const std::string& name, RowsView rows, Packing packing) {
  Entry& entry = state_->table.insert({name, rows.type, packing, rows.width});
  assert(entry.type == rows.type && entry.width == rows.width);
  for (auto rest = rows.bytes; !rest.empty() && status();) {
    const size_t size = std::min(rest.size(), kMaxChunkSize);
    state_->write_chunk(entry, rest.first(size));
    rest = rest.subspan(size);
  }
}

const Result<void>& ContainerWriter::status() const { return state_->status; }

Result<void> ContainerWriter::finish() {
  if (state_->table.is_too_large()) return Error{state_->path + ": cannot write: it " + kTooLarge};
  state_->write(ending_of(state_->table, state_->kind));
  return status() && state_->file ? state_->file->finish() : status();
}

}  // namespace rubble
