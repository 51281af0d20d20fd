#include <utility>

#include "scene/readers.hpp"
#include "setting_table.hpp"
#include "stretch.hpp"

namespace rubble::baking {
namespace {

constexpr Limits kSpan{0, 1e6, "m"};

using Files = std::vector<ShapeFile>;

std::vector<Vec3> read_points(const Node& list) {
  std::vector<Vec3> points;
  for (const Node& point : list.items()) points.push_back(Vec3(point.vector(kCoordinate)));
  return points;
}

/// Whether the shape comes from a file, and not from the key `written`.
bool is_from_file(const Node& node, std::string_view written) {
  if (node.find("file") && node.find(written))
    node.fail("give \"file\" or " + node.spelling(written) + ", not both");
  if (node.find("file") || node.find(written)) return node.find("file").has_value();
  node.fail("it needs \"file\" or " + node.spelling(written));
}

ShapeFile read_mesh_file(const Node& node) {
  ShapeFile file{.place = node.place()};
  node.read({type_key(),
             {"file", into(file.path)},
             {"import", [&](const Node& value) { file.importing = read_import(value); }},
             {"scale", into_scale(file.scale)}});
  return file;
}

void read_sphere(const Node& node, Shape& shape, Files&) {
  node.read({type_key(), {"radius", into(shape.emplace<Sphere>().radius, kLength)}});
}

void read_box(const Node& node, Shape& shape, Files&) {
  node.read({type_key(), {"size", into(shape.emplace<Box>().size, kLength)}});
}

void read_plane(const Node& node, Shape& shape, Files&) {
  node.read({type_key()});
  shape.emplace<Plane>();
}

void read_capsule(const Node& node, Shape& shape, Files&) {
  Capsule& capsule = shape.emplace<Capsule>();
  node.read({type_key(),
             {"radius", into(capsule.radius, kLength)},
             {"length", into(capsule.length, kSpan)}});
}

void read_tapered_capsule(const Node& node, Shape& shape, Files&) {
  TaperedCapsule& capsule = shape.emplace<TaperedCapsule>();
  node.read({type_key(),
             {"bottom_radius", into(capsule.bottom_radius, kLength)},
             {"top_radius", into(capsule.top_radius, kLength)},
             {"length", into(capsule.length, kSpan)}});
}

void read_convex(const Node& node, Shape& shape, Files& files) {
  std::vector<Vec3>& points = shape.emplace<Convex>().points;
  if (is_from_file(node, "points")) return files.push_back(read_mesh_file(node));
  Vec3 scale{1, 1, 1};
  node.read({type_key(),
             {"points", [&](const Node& list) { points = read_points(list); }},
             {"scale", into_scale(scale)}});
  for (Vec3& point : points) point = multiply(point, scale);
}

void read_mesh(const Node& node, Shape& shape, Files& files) {
  Mesh mesh;
  const auto vertices = [&](const Node& list) {
    mesh.positions = read_points(list);
    if (mesh.positions.size() < 3) list.fail("a mesh needs at least 3 vertices");
  };
  const auto triangles = [&](const Node& list) {
    for (const Node& item : list.items()) {
      const std::vector<Node> corners = item.tuple(3, "three vertices' numbers, as in [0, 1, 2]");
      Triangle& triangle = mesh.triangles.emplace_back();
      for (size_t i = 0; i < 3; ++i)
        triangle[i] = uint32_t(corners[i].whole(0, mesh.positions.size() - 1));
    }
  };
  if (is_from_file(node, "vertices")) {
    files.push_back(read_mesh_file(node));
  } else {
    Vec3 scale{1, 1, 1};
    node.read({type_key(),
               {"vertices", vertices},
               {"triangles", triangles, kRequired},
               {"scale", into_scale(scale)}});
    stretch(mesh, scale);
  }
  shape.emplace<TriangleMesh>(std::move(mesh));
}

void read_heights(const Node& list, HeightField& field) {
  for (const Node& row : list.items()) {
    const std::vector<Node> heights = row.items();
    if (heights.size() < 2) row.fail("a row needs at least 2 heights");
    if (field.columns != 0 && heights.size() != field.columns)
      row.fail("this row has " + std::to_string(heights.size()) + " heights, and the first has " +
               std::to_string(field.columns));
    field.columns = uint32_t(heights.size());
    for (const Node& height : heights) field.heights.push_back(float(height.number(kCoordinate)));
  }
}

void read_height_field(const Node& node, Shape& shape, Files& files) {
  HeightField& field = shape.emplace<HeightField>();
  const auto size = [&](const Node& value) {
    const std::vector<Node> sides = value.tuple(2, "[x, z]");
    field.size = {float(sides[0].number(kLength)), float(sides[1].number(kLength))};
  };
  Table keys{type_key(), {"size", size, kRequired}};
  if (is_from_file(node, "heights")) {
    ShapeFile& file = files.emplace_back(ShapeFile{.place = node.place()});
    keys.push_back({"file", into(file.path)});
    keys.push_back({"height", into(file.scale.y, kLength), kRequired});
  } else {
    keys.push_back({"heights", [&](const Node& list) { read_heights(list, field); }});
  }
  node.read(keys);
}

void read_part(const Node& node, Compound& compound, Files& files) {
  const size_t index = compound.parts.size(), files_before = files.size();
  CompoundPart& part = compound.parts.emplace_back();
  const auto shape = [&](const Node& value) {
    const Node type = value.at("type");
    for (const char* other : {"plane", "mesh", "height_field", "compound"})
      if (type.text() == other)
        type.fail(R"(a part must be a "sphere", "box", "capsule", "tapered_capsule" or "convex")");
    read_shape(value, part.shape, files);
  };
  if (node.find("type")) node.fail(R"(a part holds its shape: {"shape": {"type": ...}, ...})");
  node.read({{"shape", shape, kRequired},
             {"position", into(part.position, kCoordinate)},
             {"rotation", into(part.rotation)}});
  if (files.size() > files_before) files.back().part = index;
}

void read_compound(const Node& node, Shape& shape, Files& files) {
  Compound& compound = shape.emplace<Compound>();
  const auto parts = [&](const Node& list) {
    for (const Node& item : list.items()) read_part(item, compound, files);
  };
  node.read({type_key(), {"parts", parts, kRequired}});
}

}  // namespace

Reader into_scale(Vec3& scale) {
  return [&scale](const Node& node) {
    scale = Vec3(node.is_list() ? node.vector(kFactor) : Vec3d{1, 1, 1} * node.number(kFactor));
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) node.fail("a factor cannot be zero");
  };
}

void read_shape(const Node& node, Shape& shape, Files& files) {
  const size_t files_before = files.size();
  node.at("type").choice<void (*)(const Node&, Shape&, Files&)>(
      {{"sphere", read_sphere},
       {"box", read_box},
       {"plane", read_plane},
       {"capsule", read_capsule},
       {"tapered_capsule", read_tapered_capsule},
       {"convex", read_convex},
       {"mesh", read_mesh},
       {"height_field", read_height_field},
       {"compound", read_compound}})(node, shape, files);
  if (files.size() == files_before) node.check(validate(shape));
}

}  // namespace rubble::baking
