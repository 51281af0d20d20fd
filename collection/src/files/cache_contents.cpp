#include "files/cache_contents.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "files/collection_file.hpp"
#include "files/packing.hpp"
#include "files/shape_table.hpp"

namespace rubble {

template <>
inline constexpr ValueType kValueType<CacheContents::Birth> = ValueType::U32;

namespace files {
namespace {

const char* const kBirths = "destructible.births";

struct DestructibleRow {
  std::string name;
  uint32_t collection = 0;
  std::vector<CacheContents::Birth> births;
};

struct BodyRow {
  std::string name;
  uint32_t shape = 0;
};

struct Rows {
  std::vector<double> fps;
  std::vector<DestructibleRow> destructibles;
  std::vector<BodyRow> bodies;
};

template <class Io>
void content_arrays(Io& io, Rows& rows) {
  io.rows("cache.fps", rows.fps);
  io.lists("destructible.name", rows.destructibles, &DestructibleRow::name);
  io.column("destructible.collection", rows.destructibles, &DestructibleRow::collection);
  io.lists("body.name", rows.bodies, &BodyRow::name);
  io.column("body.shape", rows.bodies, &BodyRow::shape);
}

std::string collection_prefix(size_t index) { return "collection." + std::to_string(index) + "."; }

Result<void> check_fps(double fps) {
  if (!std::isfinite(fps) || fps <= 0) return Error{"fps must be finite and positive"};
  return {};
}

}  // namespace

Result<void> check_contents(const CacheContents& contents) {
  if (auto valid = check_fps(contents.fps); !valid) return valid;
  for (const CacheContents::Destructible& destructible : contents.destructibles)
    if (!destructible.births.empty())
      return Error{"destructible \"" + destructible.name +
                   "\": a new cache has no births: add_pieces() records them"};
  for (const CacheContents::Body& body : contents.bodies)
    if (const auto valid = validate(body.shape); !valid)
      return Error{"body \"" + body.name + "\": " + valid.error().message};
  return {};
}

void write_contents(ContainerWriter& writer, const CacheContents& contents) {
  Rows rows{.fps = {contents.fps}};
  std::vector<const CollectionData*> written;
  for (const CacheContents::Destructible& destructible : contents.destructibles) {
    const CollectionData* data = &destructible.collection.data();
    const auto same = [&](const CollectionData* other) { return other == data || *other == *data; };
    const size_t index = std::find_if(written.begin(), written.end(), same) - written.begin();
    if (index == written.size()) {
      write_collection(writer, collection_prefix(index), destructible.collection);
      written.push_back(data);
    }
    rows.destructibles.push_back({destructible.name, uint32_t(index), destructible.births});
  }
  ShapeSet shapes;
  for (const CacheContents::Body& body : contents.bodies)
    rows.bodies.push_back({body.name, shapes.add(body.shape)});
  write_shapes(writer, std::move(shapes));
  Packer packer(writer);
  content_arrays(packer, rows);
  if (std::any_of(rows.destructibles.begin(), rows.destructibles.end(),
                  [](const DestructibleRow& row) { return !row.births.empty(); }))
    packer.lists(kBirths, rows.destructibles, &DestructibleRow::births);
}

Result<CacheContents> read_contents(const ContainerReader& reader) {
  Rows rows;
  Unpacker unpacker(reader);
  content_arrays(unpacker, rows);
  if (!reader.names(kBirths).empty())
    unpacker.lists(kBirths, rows.destructibles, &DestructibleRow::births);
  if (!unpacker.status()) return unpacker.status().error();
  if (rows.fps.size() != 1) return reader.invalid("cache.fps", "must have one row");
  if (const auto valid = check_fps(rows.fps[0]); !valid)
    return reader.invalid(valid.error().message);

  CacheContents contents{.fps = rows.fps[0]};
  std::map<uint32_t, Collection> collections;
  for (DestructibleRow& row : rows.destructibles) {
    if (!collections.contains(row.collection)) {
      const auto collection = read_collection(reader, collection_prefix(row.collection));
      if (!collection) return collection.error();
      collections.emplace(row.collection, *collection);
    }
    contents.destructibles.push_back(
        {std::move(row.name), collections.at(row.collection), std::move(row.births)});
  }
  const Result<std::vector<Shape>> shapes = read_shapes(reader);
  if (!shapes) return shapes.error();
  for (BodyRow& row : rows.bodies) {
    if (row.shape >= shapes->size())
      return reader.invalid("body.shape", "names a shape that does not exist");
    contents.bodies.push_back({std::move(row.name), (*shapes)[row.shape]});
  }
  return contents;
}

}  // namespace files
}  // namespace rubble
