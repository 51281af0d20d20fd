#include "gltf_physics.hpp"

#include "collection/polyhedron.hpp"
#include "text.hpp"

namespace rubble::exporting {
namespace {

using tinygltf::Value;
using Object = Value::Object;

constexpr const char *kShape = "OMI_physics_shape", *kBody = "OMI_physics_body";
constexpr double kDensity = 2400;  // kg/m³. A collection has none; this is a scene's default.

Mesh hull_mesh(std::span<const Vec3> points) {
  Mesh mesh;
  const std::optional<Polyhedron> hull = convex_hull(points, uint32_t(points.size()));
  if (!hull) {  // It is flat. Any triangles will do to carry its points.
    mesh.positions.assign(points.begin(), points.end());
    for (uint32_t k = 2; k < points.size(); ++k) mesh.triangles.push_back({0, k - 1, k});
    return mesh;
  }
  mesh.positions = hull->vertices;
  for (const Polyhedron::Face& face : hull->faces) {
    const std::span<const uint32_t> corners = face.corners.of(hull->corners);
    for (size_t k = 2; k < corners.size(); ++k) {
      mesh.triangles.push_back({corners[0], corners[k - 1], corners[k]});
    }
  }
  return mesh;
}

Value add_shape(std::span<const Vec3> points, GltfDocument& document) {
  tinygltf::Mesh mesh;
  mesh.primitives = {document.add_triangles(hull_mesh(points))};
  const Object convex{{"mesh", Value(add(document.model.meshes, std::move(mesh)))}};
  return Value(Object{{"type", Value(std::string("convex"))}, {"convex", Value(convex)}});
}

/// A node holds one collider, so a piece with several has a child for each.
void make_body(const Piece& piece, size_t node, tinygltf::Model& model) {
  const Object motion{{"type", Value(std::string("dynamic"))},
                      {"mass", Value(kDensity * piece.volume)}};
  Object body{{"motion", Value(motion)}};
  for (uint32_t k = 0; k < piece.hulls.count; ++k) {
    const Value collider(Object{{"shape", Value(int(piece.hulls.first + k))}});
    if (piece.hulls.count == 1) {
      body["collider"] = collider;
    } else {
      tinygltf::Node child;
      child.name = model.nodes[node].name + "_hull_" + std::to_string(k);
      child.extensions[kBody] = Value(Object{{"collider", collider}});
      const int index = add(model.nodes, std::move(child));
      model.nodes[node].children.push_back(index);
    }
  }
  model.nodes[node].extensions[kBody] = Value(std::move(body));
}

/// Each level's chunks become the parents of what was at the top of the scene.
void add_levels(const Collection& collection, tinygltf::Model& model) {
  std::vector<int>& top = model.scenes[0].nodes;
  for (uint32_t level = 1; level < collection.level_count(); ++level) {
    std::vector<uint32_t> parents(top.size());
    for (uint32_t piece = 0; piece < collection.pieces().size(); ++piece) {
      parents[collection.chunk_of(piece, level - 1)] = collection.chunk_of(piece, level);
    }
    std::vector<tinygltf::Node> chunks(collection.chunk_count(level));
    for (size_t i = 0; i < top.size(); ++i) chunks[parents[i]].children.push_back(top[i]);
    top.clear();
    for (tinygltf::Node& chunk : chunks) {
      chunk.name = "level_" + std::to_string(level) + "_chunk_" + std::to_string(top.size());
      top.push_back(add(model.nodes, std::move(chunk)));
    }
  }
}

std::string bonds_as_json(std::span<const Bond> bonds) {
  std::string json = R"({"bonds":[)";
  for (const Bond& bond : bonds) {
    if (&bond != bonds.data()) json += ',';
    const Vec3 c = bond.center, n = bond.normal;
    put(json, R"({"pieces":[)", bond.pieces[0], ',', bond.pieces[1], R"(],"area":)", bond.area);
    put(json, R"(,"center":[)", c.x, ',', c.y, ',', c.z);
    put(json, R"(],"normal":[)", n.x, ',', n.y, ',', n.z, "]}");
  }
  return json += "]}";
}

}  // namespace

void add_physics(const Job& job, GltfDocument& document, double from, double to) {
  const Collection& collection = job.contents.destructibles[0].collection;
  const CollectionData& data = collection.data();
  tinygltf::Model& model = document.model;
  Value::Array shapes;
  for (const Hull& hull : data.hulls) {
    job.report(from + (to - from) * double(shapes.size()) / double(data.hulls.size()));
    shapes.push_back(add_shape(hull.points.of(data.hull_points), document));
  }
  Object root;
  root["shapes"] = Value(std::move(shapes));
  model.extensions[kShape] = Value(std::move(root));
  model.extensionsUsed.insert(model.extensionsUsed.end(), {kBody, kShape});
  for (size_t i = 0; i < data.pieces.size(); ++i) make_body(data.pieces[i], i, model);
  add_levels(collection, model);
  document.extras = bonds_as_json(data.bonds);
}

}  // namespace rubble::exporting
