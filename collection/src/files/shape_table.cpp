#include "collection/shape_table.hpp"

#include <utility>

#include "collection/collection_file.hpp"
#include "collection/packing.hpp"

namespace rubble {

namespace files {
namespace {

enum class Kind : uint8_t {
  Sphere,
  Box,
  Plane,
  Convex,
  Capsule,
  TaperedCapsule,
  TriangleMesh,
  HeightField,
  Compound
};

struct Row {
  Kind kind = Kind::Plane;
  Vec3 measures{};
  std::vector<Vec3> points{};
  uint32_t columns = 0;
  std::vector<float> heights{};
  std::vector<uint32_t> parts{};
  std::vector<Transform> poses{};
};

template <class Io>
void shape_arrays(Io& io, std::vector<Row>& rows) {
  io.column("shape.kind", rows, &Row::kind);
  io.column("shape.measures", rows, &Row::measures);
  io.lists("shape.points", rows, &Row::points);
  io.column("shape.columns", rows, &Row::columns);
  io.lists("shape.heights", rows, &Row::heights);
  io.lists("shape.parts", rows, &Row::parts);
  io.lists("shape.poses", rows, &Row::poses);
}

std::string mesh_prefix(size_t row) { return "mesh." + std::to_string(row) + "."; }

struct RowWriter {
  ContainerWriter& writer;
  ShapeSet& set;
  size_t index;

  Row operator()(const Sphere& sphere) const { return {Kind::Sphere, {sphere.radius, 0, 0}}; }
  Row operator()(const Box& box) const { return {Kind::Box, box.size}; }
  Row operator()(const Plane&) const { return {Kind::Plane}; }
  Row operator()(const Convex& convex) const { return {Kind::Convex, {}, convex.points}; }
  Row operator()(const Capsule& c) const { return {Kind::Capsule, {c.radius, c.length, 0}}; }
  Row operator()(const TaperedCapsule& c) const {
    return {Kind::TaperedCapsule, {c.bottom_radius, c.length, c.top_radius}};
  }
  Row operator()(const TriangleMesh& shape) const {
    write_mesh(writer, mesh_prefix(index), shape.mesh());
    return {Kind::TriangleMesh};
  }
  Row operator()(const HeightField& field) const {
    return {Kind::HeightField, {field.size.x, 0, field.size.y}, {}, field.columns, field.heights};
  }
  Row operator()(const Compound& compound) const {
    Row row{Kind::Compound};
    for (const CompoundPart& part : compound.parts) {
      row.parts.push_back(set.add(part.shape));
      row.poses.push_back({part.position, part.rotation});
    }
    return row;
  }
};

/// A compound is left empty.
Result<void> add_shape(const ContainerReader& reader, const Row& row, std::vector<Shape>& shapes) {
  const auto add = [&](auto shape) {
    shapes.emplace_back(std::move(shape));
    return Result<void>();
  };
  const Vec3 m = row.measures;
  switch (row.kind) {
    case Kind::Sphere: return add(Sphere{m.x});
    case Kind::Box: return add(Box{m});
    case Kind::Plane: return add(Plane{});
    case Kind::Convex: return add(Convex{row.points});
    case Kind::Capsule: return add(Capsule{m.x, m.y});
    case Kind::TaperedCapsule: return add(TaperedCapsule{m.x, m.z, m.y});
    case Kind::HeightField: return add(HeightField{row.columns, row.heights, {m.x, m.z}});
    case Kind::Compound: return add(Compound{});
    case Kind::TriangleMesh: {
      Result<Mesh> mesh = read_mesh(reader, mesh_prefix(shapes.size()));
      return mesh ? add(TriangleMesh(std::move(*mesh))) : mesh.error();
    }
  }
  return reader.invalid("shape.kind", "names a shape that this version lacks");
}

Result<void> add_parts(const ContainerReader& reader, const Row& row,
                       const std::vector<Shape>& shapes, Compound& compound) {
  if (row.poses.size() != row.parts.size())
    return reader.invalid("shape.poses", "does not have a row for each part");
  for (size_t i = 0; i < row.parts.size(); ++i) {
    const uint32_t part = row.parts[i];
    if (part >= shapes.size() || std::holds_alternative<Compound>(shapes[part]))
      return reader.invalid("shape.parts", "names a compound, or a shape that does not exist");
    compound.parts.push_back({shapes[part], row.poses[i].position, row.poses[i].rotation});
  }
  return {};
}

}  // namespace

void write_shapes(ContainerWriter& writer, ShapeSet set) {
  std::vector<Row> rows;
  while (rows.size() < set.shapes().size()) {
    const Shape shape = set.shapes()[rows.size()];  // A copy, for a compound makes the set grow.
    rows.push_back(std::visit(RowWriter{writer, set, rows.size()}, shape));
  }
  Packer packer(writer);
  shape_arrays(packer, rows);
}

Result<std::vector<Shape>> read_shapes(const ContainerReader& reader) {
  std::vector<Row> rows;
  Unpacker unpacker(reader);
  shape_arrays(unpacker, rows);
  if (!unpacker.status()) return unpacker.status().error();

  std::vector<Shape> shapes;
  for (const Row& row : rows)
    if (const auto added = add_shape(reader, row, shapes); !added) return added.error();
  for (size_t i = 0; i < rows.size(); ++i) {
    if (auto* compound = std::get_if<Compound>(&shapes[i]))
      if (const auto added = add_parts(reader, rows[i], shapes, *compound); !added)
        return added.error();
    if (const auto valid = validate(shapes[i]); !valid)
      return reader.invalid("shape " + std::to_string(i) + ": " + valid.error().message);
  }
  return shapes;
}

}  // namespace files
}  // namespace rubble
