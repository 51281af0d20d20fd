#include "files/cache_contents.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "files/collection_file.hpp"
#include "files/packing.hpp"

namespace rubble::files {
namespace {

enum class ShapeKind : uint8_t { Sphere, Box, Plane, Convex };

struct DestructibleRow {
  std::string name;
  uint32_t collection = 0;
};

struct BodyRow {
  std::string name;
  ShapeKind kind = ShapeKind::Plane;
  float radius = 0;
  Vec3 size;
  std::vector<Vec3> points;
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
  io.column("body.shape", rows.bodies, &BodyRow::kind);
  io.column("body.radius", rows.bodies, &BodyRow::radius);
  io.column("body.size", rows.bodies, &BodyRow::size);
  io.lists("body.points", rows.bodies, &BodyRow::points);
}

std::string collection_prefix(size_t index) { return "collection." + std::to_string(index) + "."; }

BodyRow row_of(const CacheContents::Body& body) {
  if (const auto* sphere = std::get_if<Sphere>(&body.shape))
    return {.name = body.name, .kind = ShapeKind::Sphere, .radius = sphere->radius};
  if (const auto* box = std::get_if<Box>(&body.shape))
    return {.name = body.name, .kind = ShapeKind::Box, .size = box->size};
  if (const auto* convex = std::get_if<Convex>(&body.shape))
    return {.name = body.name, .kind = ShapeKind::Convex, .points = convex->points};
  return {.name = body.name, .kind = ShapeKind::Plane};
}

std::optional<Shape> shape_of(const BodyRow& row) {
  switch (row.kind) {
    case ShapeKind::Sphere: return Sphere{row.radius};
    case ShapeKind::Box: return Box{row.size};
    case ShapeKind::Plane: return Plane{};
    case ShapeKind::Convex: return Convex{row.points};
  }
  return std::nullopt;
}

}  // namespace

Result<void> check_contents(const CacheContents& contents) {
  if (!std::isfinite(contents.fps) || contents.fps <= 0)
    return Error{"fps must be finite and positive"};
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
    rows.destructibles.push_back({destructible.name, uint32_t(index)});
  }
  for (const CacheContents::Body& body : contents.bodies) rows.bodies.push_back(row_of(body));
  Packer packer(writer);
  content_arrays(packer, rows);
}

Result<CacheContents> read_contents(const ContainerReader& reader) {
  Rows rows;
  Unpacker unpacker(reader);
  content_arrays(unpacker, rows);
  if (!unpacker.status()) return unpacker.status().error();
  if (rows.fps.size() != 1) return reader.invalid("cache.fps", "must have one row");

  CacheContents contents{.fps = rows.fps[0]};
  std::map<uint32_t, Collection> collections;
  for (DestructibleRow& row : rows.destructibles) {
    if (!collections.contains(row.collection)) {
      const auto collection = read_collection(reader, collection_prefix(row.collection));
      if (!collection) return collection.error();
      collections.emplace(row.collection, *collection);
    }
    contents.destructibles.push_back({std::move(row.name), collections.at(row.collection)});
  }
  for (BodyRow& row : rows.bodies) {
    auto shape = shape_of(row);
    if (!shape) return reader.invalid("body.shape", "names a shape that this version lacks");
    contents.bodies.push_back({std::move(row.name), *shape});
  }
  if (const auto valid = check_contents(contents); !valid)
    return reader.invalid(valid.error().message);
  return contents;
}

}  // namespace rubble::files
