// Snapshots to bytes and back.
#include <algorithm>

#include "collection/collection_file.hpp"
#include "collection/shape_table.hpp"
#include "snapshot/arrays.hpp"
#include "snapshot/image.hpp"
#include "world_state.hpp"

namespace rubble {
namespace {

using namespace snapshot;

/// Names the builds that can read each other's caches.
constexpr std::string_view kBuild = RUBBLE_SOLVER_DIGEST;

std::string prefix_of(size_t collection) {
  return "collection." + std::to_string(collection) + ".";
}

std::vector<uint64_t> hashes_of(const std::vector<Collection>& collections) {
  std::vector<uint64_t> hashes;
  hashes.reserve(collections.size());
  for (const Collection& collection : collections) hashes.push_back(files::hash_of(collection));
  return hashes;
}

Result<void> write(const Snapshot& snapshot, const SnapshotOptions& options,
                   ContainerWriter& writer) {
  if (!snapshot) return Error{"the snapshot is empty"};
  const Image& image = Image::of(snapshot);
  WorldState world(image.options);
  if (!load(image, world)) return Error{"the snapshot is damaged"};
  Inventory inventory = inventory_of(world);
  Rows rows = rows_of(inventory);
  files::Packer packer(writer);
  arrays(packer, inventory, rows);

  ShapeSet shapes;
  for (const Shape& shape : rows.shapes) shapes.add(shape);
  files::write_shapes(writer, shapes);
  const std::vector<uint64_t> hashes = hashes_of(inventory.collections),
                              known = hashes_of(options.assets);
  packer.rows("collections", hashes);
  for (size_t i = 0; i < hashes.size(); ++i)
    if (std::ranges::count(known, hashes[i]) == 0)
      files::write_collection(writer, prefix_of(i), inventory.collections[i]);
  if (options.exact) {
    packer.rows("solver.build", kBuild);
    writer.append("solver.caches", {ValueType::U8, 1, image.bytes});
  }
  return writer.finish();
}

Result<std::vector<Collection>> read_collections(const ContainerReader& reader,
                                                 const std::vector<Collection>& assets) {
  const auto hashes = reader.read<uint64_t>("collections");
  if (!hashes) return hashes.error();
  const std::vector<uint64_t> known = hashes_of(assets);
  std::vector<Collection> collections;
  for (const uint64_t hash : *hashes) {
    if (const size_t asset = std::ranges::find(known, hash) - known.begin(); asset < known.size()) {
      collections.push_back(assets[asset]);
      continue;
    }
    const std::string prefix = prefix_of(collections.size());
    if (reader.names(prefix).empty())
      return reader.error(
          "collection " + std::to_string(collections.size()) +
          " was left out of the snapshot, and none of the assets given is the same");
    const Result<Collection> collection = files::read_collection(reader, prefix);
    if (!collection) return collection.error();
    collections.push_back(*collection);
  }
  return collections;
}

Result<Inventory> read_inventory(const ContainerReader& reader,
                                 const std::vector<Collection>& assets) {
  Inventory inventory;
  Rows rows;
  files::Unpacker unpacker(reader);
  arrays(unpacker, inventory, rows);
  if (!unpacker.status()) return unpacker.status().error();
  auto shapes = files::read_shapes(reader);
  if (!shapes) return shapes.error();
  rows.shapes = *std::move(shapes);
  auto collections = read_collections(reader, assets);
  if (!collections) return collections.error();
  inventory.collections = *std::move(collections);
  if (auto whole = complete(inventory, rows); !whole) return reader.invalid(whole.error().message);
  return inventory;
}

/// Puts the file's caches in place of those of a world that has only just resumed, if they suit.
Result<void> read_caches(const ContainerReader& reader, Image& image) {
  if (!reader.contains("solver.build")) return {};
  const auto build = reader.read<char>("solver.build");
  if (!build) return build.error();
  if (!std::ranges::equal(*build, kBuild)) return {};
  auto caches = reader.read<std::byte>("solver.caches");
  if (!caches) return caches.error();
  image.bytes = *std::move(caches);
  WorldState trial(image.options);
  if (!load(image, trial)) return reader.invalid("solver.caches", "does not fit its world");
  return {};
}

Result<Snapshot> read(const Result<ContainerReader>& reader, const SnapshotOptions& options) {
  if (!reader) return reader.error();
  const Result<Inventory> inventory = read_inventory(*reader, options.assets);
  if (!inventory) return inventory.error();
  WorldState world(inventory->options);
  if (auto resumed = resume(*inventory, world); !resumed)
    return reader->invalid(resumed.error().message);
  Image image = image_of(world);
  if (options.exact)
    if (auto done = read_caches(*reader, image); !done) return done.error();
  return Image::share(std::move(image));
}

constexpr const char* kInMemory = "the snapshot's bytes";

}  // namespace

Result<Snapshot> load_snapshot(const std::filesystem::path& path, const SnapshotOptions& options) {
  return files::within_memory(
      path, [&] { return read(ContainerReader::open(path, FileKind::Snapshot), options); });
}

Result<Snapshot> decode_snapshot(std::span<const uint8_t> bytes, const SnapshotOptions& options) {
  return files::within_memory(kInMemory, [&] {
    return read(ContainerReader::open(bytes, kInMemory, FileKind::Snapshot), options);
  });
}

Result<void> save_snapshot(const Snapshot& snapshot, const std::filesystem::path& path,
                           const SnapshotOptions& options) {
  return files::within_memory(path, [&]() -> Result<void> {
    auto writer = ContainerWriter::create(path, FileKind::Snapshot);
    return writer ? write(snapshot, options, *writer) : writer.error();
  });
}

Result<std::vector<uint8_t>> encode_snapshot(const Snapshot& snapshot,
                                             const SnapshotOptions& options) {
  return files::within_memory(kInMemory, [&]() -> Result<std::vector<uint8_t>> {
    std::vector<uint8_t> bytes;
    ContainerWriter writer = ContainerWriter::create(bytes, FileKind::Snapshot);
    if (auto written = write(snapshot, options, writer); !written) return written.error();
    return bytes;
  });
}

}  // namespace rubble
