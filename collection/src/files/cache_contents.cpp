#include "files/cache_contents.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "checker.hpp"
#include "collection/collection_file.hpp"
#include "collection/packing.hpp"
#include "collection/shape_table.hpp"
#include "motion/frames.hpp"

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
  uint32_t first_frame = 0;
};

struct BodyRow {
  std::string name;
  uint32_t shape = 0, first_frame = 0;
};

struct FieldRow {
  std::string name;
  uint32_t shape = 0;
  Range frames;
};

struct Rows {
  std::vector<double> fps;
  std::vector<float> error;
  std::vector<uint8_t> ground;
  std::vector<FieldRow> fields;
  std::vector<DestructibleRow> destructibles;
  std::vector<BodyRow> bodies;
};

template <class Io>
void content_arrays(Io& io, Rows& rows) {
  io.rows("cache.fps", rows.fps);
  io.rows("cache.error", rows.error);
  io.rows("cache.ground", rows.ground);
  io.lists("destructible.name", rows.destructibles, &DestructibleRow::name);
  io.column("destructible.collection", rows.destructibles, &DestructibleRow::collection);
  io.column("destructible.first_frame", rows.destructibles, &DestructibleRow::first_frame);
  io.lists("body.name", rows.bodies, &BodyRow::name);
  io.column("body.shape", rows.bodies, &BodyRow::shape);
  io.column("body.first_frame", rows.bodies, &BodyRow::first_frame);
  io.lists("field.name", rows.fields, &FieldRow::name);
  io.column("field.shape", rows.fields, &FieldRow::shape);
  io.column("field.frames", rows.fields, &FieldRow::frames);
}

std::string collection_prefix(size_t index) { return "collection." + std::to_string(index) + "."; }

Result<void> check_numbers(const CacheContents& contents) {
  if (!std::isfinite(contents.fps) || contents.fps <= 0)
    return Error{"fps must be finite and positive"};
  if (!std::isfinite(contents.error) || contents.error < 0)
    return Error{"the error must be finite and not negative"};
  return {};
}

Result<void> check_field(const CacheContents::Field& field) {
  checks::Checker check;
  if (const auto valid = validate(field.region); !valid) check.fail(valid.error().message);
  if (!std::holds_alternative<Box>(field.region) && !std::holds_alternative<Sphere>(field.region) &&
      !std::holds_alternative<Plane>(field.region))
    check.fail("its region must be a box, a sphere or a plane");
  if (field.frames.end() < field.frames.first) check.fail("it has too many frames");
  if (field.poses.empty()) check.fail("it has no pose");
  check.require_each(field.poses, "pose", "is not finite, or its rotation is not a unit quaternion",
                     motion::is_pose);
  if (check.ok()) return {};
  return Error{"field \"" + field.name + "\": " + check.result().error().message};
}

Result<void> read_poses(const ContainerReader& reader, std::vector<CacheContents::Field>& fields) {
  const auto owners = reader.read<uint32_t>(kPoseFields);
  if (!owners) return owners.error();
  const auto poses = reader.read<Transform>(kPoses, 0, owners->size());
  if (!poses) return poses.error();
  if (*reader.row_count<Transform>(kPoses) != owners->size())
    return reader.invalid(kPoseFields, "is too short");
  for (size_t i = 0; i < owners->size(); ++i) {
    if ((*owners)[i] >= fields.size())
      return reader.invalid(kPoseFields, "names a field that does not exist");
    fields[(*owners)[i]].poses.push_back((*poses)[i]);
  }
  for (const CacheContents::Field& field : fields)
    if (const auto valid = check_field(field); !valid) return reader.invalid(valid.error().message);
  return {};
}

}  // namespace

Result<void> check_body(const CacheContents::Body& body) {
  const Result<void> valid = validate(body.shape);
  return valid ? valid : Error{"body \"" + body.name + "\": " + valid.error().message};
}

Result<void> check_contents(const CacheContents& contents) {
  if (auto valid = check_numbers(contents); !valid) return valid;
  for (const CacheContents::Field& field : contents.fields)
    if (auto valid = check_field(field); !valid) return valid;
  for (const CacheContents::Destructible& destructible : contents.destructibles) {
    if (!destructible.births.empty())
      return Error{"destructible \"" + destructible.name +
                   "\": a new cache has no births: add_pieces() records them"};
    if (destructible.first_frame > 0)
      return Error{"destructible \"" + destructible.name +
                   "\": to begin after frame 0, give it to add_destructible() then"};
  }
  for (const CacheContents::Body& body : contents.bodies) {
    if (auto valid = check_body(body); !valid) return valid;
    if (body.first_frame > 0)
      return Error{"body \"" + body.name +
                   "\": to begin after frame 0, give it to add_body() then"};
  }
  return {};
}

void write_contents(ContainerWriter& writer, const CacheContents& contents) {
  Rows rows{.fps = {contents.fps}, .error = {contents.error}, .ground = {contents.ground}};
  std::vector<const CollectionData*> written;
  for (const CacheContents::Destructible& destructible : contents.destructibles) {
    const CollectionData* data = &destructible.collection.data();
    const auto same = [&](const CollectionData* other) { return other == data || *other == *data; };
    const size_t index = std::find_if(written.begin(), written.end(), same) - written.begin();
    if (index == written.size()) {
      write_collection(writer, collection_prefix(index), destructible.collection);
      written.push_back(data);
    }
    rows.destructibles.push_back(
        {destructible.name, uint32_t(index), destructible.births, destructible.first_frame});
  }
  ShapeSet shapes;
  for (const CacheContents::Body& body : contents.bodies)
    rows.bodies.push_back({body.name, shapes.add(body.shape), body.first_frame});
  for (const CacheContents::Field& field : contents.fields)
    rows.fields.push_back({field.name, shapes.add(field.region), field.frames});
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
  if (rows.fps.size() != 1 || rows.error.size() != 1 || rows.ground.size() != 1)
    return reader.invalid("cache.*", "must have one row");
  CacheContents contents{.fps = rows.fps[0], .error = rows.error[0], .ground = rows.ground[0] != 0};
  if (const auto valid = check_numbers(contents); !valid)
    return reader.invalid(valid.error().message);

  std::map<uint32_t, Collection> collections;
  for (DestructibleRow& row : rows.destructibles) {
    if (!collections.contains(row.collection)) {
      const auto collection = read_collection(reader, collection_prefix(row.collection));
      if (!collection) return collection.error();
      collections.emplace(row.collection, *collection);
    }
    contents.destructibles.push_back({std::move(row.name), collections.at(row.collection),
                                      std::move(row.births), row.first_frame});
  }
  const Result<std::vector<Shape>> shapes = read_shapes(reader);
  if (!shapes) return shapes.error();
  for (BodyRow& row : rows.bodies) {
    if (row.shape >= shapes->size())
      return reader.invalid("body.shape", "names a shape that does not exist");
    contents.bodies.push_back({std::move(row.name), (*shapes)[row.shape], row.first_frame});
  }
  for (FieldRow& row : rows.fields) {
    if (row.shape >= shapes->size())
      return reader.invalid("field.shape", "names a shape that does not exist");
    contents.fields.push_back({std::move(row.name), (*shapes)[row.shape], row.frames, {}});
  }
  if (const auto read = read_poses(reader, contents.fields); !read) return read.error();
  return contents;
}

}  // namespace files
}  // namespace rubble
