// glTF's scene: nodes, instances and primitives, in the pose that the file has without animation.
#include "gltf.hpp"

#include <algorithm>

#include "faces.hpp"
#include "readers.hpp"
#include "rig.hpp"

namespace rubble::importing {
namespace {

/// Of 16 numbers, by columns.
Affine from_matrix(const double* m) {
  return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
}

Affine from_parts(const double* translation, const double* q, const double* scale) {
  const Vec3d axis{q[0], q[1], q[2]};
  const double norm = length_squared(axis) + q[3] * q[3], twice = norm > 0 ? 2 / norm : 0;
  const auto turn = [&](Vec3d v) { return v + cross(axis, cross(axis, v) + v * q[3]) * twice; };
  return {{turn({scale[0], 0, 0}), turn({0, scale[1], 0}), turn({0, 0, scale[2]})},
          {translation[0], translation[1], translation[2]}};
}

constexpr std::array<double, 3> kNoMove{0, 0, 0}, kNoScale{1, 1, 1};
constexpr std::array<double, 4> kNoTurn{0, 0, 0, 1};

Affine local_transform(const Json& node) {
  if (find(node, {"matrix"})) return from_matrix(numbers_or<16>(node, "matrix", {}).data());
  return from_parts(numbers_or(node, "translation", kNoMove).data(),
                    numbers_or(node, "rotation", kNoTurn).data(),
                    numbers_or(node, "scale", kNoScale).data());
}

void check_extensions(const Json& root) {
  // Any other could change the shape.
  constexpr std::string_view kUnderstood[] = {"KHR_draco_mesh_compression",
                                              "EXT_meshopt_compression", "KHR_meshopt_compression",
                                              "KHR_mesh_quantization", "EXT_mesh_gpu_instancing"};
  constexpr std::string_view kOnlyLooks[] = {"_material", "_texture", "_light", "_technique",
                                             "_animation"};
  for (const Json& entry : list(root, "extensionsRequired")) {
    const auto& name = entry.get_ref<const std::string&>();
    const auto named = [&](std::string_view part) { return name.find(part) != name.npos; };
    if (std::none_of(std::begin(kUnderstood), std::end(kUnderstood), named) &&
        std::none_of(std::begin(kOnlyLooks), std::end(kOnlyLooks), named)) {
      throw BadFile("it needs the extension " + name + ", which is not read");
    }
  }
}

/// The table of that name, if any. It must have `rows` rows of at least `width` numbers.
const Table* column(const std::map<std::string, Table>& tables, const std::string& name,
                    size_t rows, size_t width) {
  const auto found = tables.find(name);
  if (found == tables.end()) return nullptr;
  if (found->second.rows() != rows || found->second.width < width) {
    throw BadFile(name + " has the wrong type or count");
  }
  return &found->second;
}

Mesh to_vertices(const PrimitiveData& data) {
  const size_t count = data.attributes.at("POSITION").rows();
  const Table *positions = column(data.attributes, "POSITION", count, 3),
              *normals = column(data.attributes, "NORMAL", count, 3),
              *colors = column(data.attributes, "COLOR_0", count, 3);
  Mesh mesh;
  for (size_t v = 0; v < count; ++v) {
    mesh.positions.push_back(Vec3(positions->vector(v)));
    if (normals) mesh.normals.push_back(Vec3(normals->vector(v)));
    if (!colors) continue;
    const Vec3 rgb(colors->vector(v));
    mesh.colors.push_back({rgb.x, rgb.y, rgb.z, colors->width > 3 ? float((*colors)[v][3]) : 1});
  }
  while (const Table* uvs =
             column(data.attributes, "TEXCOORD_" + std::to_string(mesh.uv_sets.size()), count, 2)) {
    std::vector<Vec2>& set = mesh.uv_sets.emplace_back(count);
    for (size_t v = 0; v < count; ++v) set[v] = {float((*uvs)[v][0]), float((*uvs)[v][1])};
  }
  return mesh;
}

constexpr size_t kTriangles = 4, kStrip = 5, kFan = 6;

void add_triangles(Mesh& mesh, const std::optional<Table>& indices, size_t mode) {
  const size_t vertices = mesh.positions.size(), count = indices ? indices->rows() : vertices;
  const auto at = [&](size_t i) {
    const double v = indices ? *(*indices)[i] : double(i);
    if (v >= 0 && v < double(vertices)) return uint32_t(v);
    throw BadFile(no_such_vertex(std::abs(v) < 1e18 ? int64_t(v) : -1, int64_t(vertices)));
  };
  if (mode == kTriangles && count % 3 != 0) throw BadFile("its corners do not come in threes");
  for (size_t i = 2; i < count; i += mode == kTriangles ? 3 : 1) {
    Triangle triangle{at(mode == kFan ? 0 : i - 2), at(i - 1), at(i)};
    if (mode == kStrip && i % 2 == 1) std::swap(triangle[0], triangle[1]);
    mesh.triangles.push_back(triangle);
  }
}

class GltfSceneReader {
 public:
  GltfSceneReader(GltfFile& file, Draft& draft)
      : file_(file), draft_(draft), materials_(file, draft), nodes_(list(file.root(), "nodes")) {}

  void read() {
    const std::vector<size_t> roots = link_nodes();
    const Json& root = file_.root();
    if (draft_.rig && nodes_.empty()) return;
    if (draft_.rig) read_rig(roots);
    if (list(root, "scenes").empty()) {
      for (const size_t node : roots) place_tree(node);
      // A library of meshes, with no nodes.
      for (size_t i = 0; nodes_.empty() && i < list(root, "meshes").size(); ++i) {
        place_node({{"mesh", i}}, {});
      }
      return;
    }
    if (list(root, "scenes").size() > 1) draft_.warn("only its default scene is read");
    for (const Json& node : list(file_.item("scenes", size_or(root, "scene", 0)), "nodes")) {
      place_tree(node_index(node));
    }
  }

 private:
  size_t node_index(const Json& index) const {
    file_.item("nodes", index);
    return to_size(index);
  }

  /// Finds every node's place in the world, and returns those that have no parent.
  std::vector<size_t> link_nodes() {
    std::vector<bool> has_parent(nodes_.size());
    for (const Json& node : nodes_) {
      for (const Json& child : list(node, "children")) {
        const size_t i = node_index(child);
        if (has_parent[i]) throw BadFile("node " + std::to_string(i) + " has two parents");
        has_parent[i] = true;
      }
    }
    std::vector<size_t> roots;
    for (size_t i = 0; i < nodes_.size(); ++i) {
      if (!has_parent[i]) roots.push_back(i);
    }
    world_.resize(nodes_.size());
    std::vector<size_t> order = roots;
    for (size_t k = 0; k < order.size(); ++k) {
      const size_t i = order[k];
      world_[i] = world_[i] * local_transform(nodes_[i]);
      for (const Json& child : list(nodes_[i], "children")) {
        world_[order.emplace_back(to_size(child))] = world_[i];
      }
    }
    if (order.size() != nodes_.size()) throw BadFile("a node contains itself");
    placed_.resize(nodes_.size());
    return roots;
  }

  void read_rig(const std::vector<size_t>& roots) {
    DraftRig& rig = *draft_.rig;
    bones_.resize(nodes_.size());
    std::vector<std::pair<size_t, int32_t>> stack;  // A node, and its parent's bone.
    for (size_t k = roots.size(); k-- > 0;) stack.emplace_back(roots[k], -1);
    while (!stack.empty()) {
      const auto [i, parent] = stack.back();
      stack.pop_back();
      const Json& node = nodes_[i];
      bones_[i] = rig.add_bone(node.value("name", "node_" + std::to_string(i)), parent,
                               local_transform(node));
      // A clip replaces one part at a time, so a mirror must stay in the part that has it.
      if (!find(node, {"matrix"})) {
        const auto q = numbers_or(node, "rotation", kNoTurn);
        const auto s = numbers_or(node, "scale", kNoScale);
        rig.skeleton.bones.back().rotation = {float(q[0]), float(q[1]), float(q[2]), float(q[3])};
        rig.skeleton.bones.back().scale = Vec3(Vec3d{s[0], s[1], s[2]});
      }
      const Json& children = list(node, "children");
      for (size_t k = children.size(); k-- > 0;)
        stack.emplace_back(to_size(children[k]), bones_[i]);
    }
    for (const Json& skin : list(file_.root(), "skins")) {
      for (const Json& joint : list(skin, "joints")) rig.joints.insert(bones_[node_index(joint)]);
    }
    read_clips(file_, bones_, draft_);
  }

  /// Says which bones move the vertices that a node has just added.
  void note_movers(size_t node) {
    std::vector<uint32_t>& movers = draft_.rig->movers;
    for (size_t v = 0; movers.size() < draft_.mesh.positions.size(); ++v) {
      const size_t joint = strongest_.empty() ? kNoJoint : strongest_[v % strongest_.size()];
      movers.push_back(bones_[joint == kNoJoint ? node : joint]);
    }
  }

  void place_tree(size_t root) {
    for (std::vector<size_t> stack{root}; !stack.empty();) {
      const size_t i = stack.back();
      stack.pop_back();
      if (placed_[i]) continue;
      placed_[i] = true;
      strongest_.clear();
      if (find(nodes_[i], {"mesh"})) place_node(nodes_[i], world_[i]);
      if (draft_.rig) note_movers(i);
      const Json& children = list(nodes_[i], "children");
      for (size_t k = children.size(); k-- > 0;) stack.push_back(to_size(children[k]));
    }
  }

  void place_node(const Json& node, const Affine& world) {
    const Json& mesh = file_.item("meshes", node.at("mesh"));
    const std::string name = node.value("name", mesh.value("name", ""));
    try {
      // A skin's joints alone place its mesh.
      const bool skinned = find(node, {"skin"}), own_pose = skinned || find(node, {"weights"});
      std::vector<Mesh> posed;
      std::vector<Mesh>& surfaces = own_pose ? posed : surfaces_[to_size(node.at("mesh"))];
      if (surfaces.empty()) surfaces = read_surfaces(mesh, node);
      if (surfaces.empty()) return;
      for (const Affine& instance : instances(node)) {
        const uint32_t part = draft_.add_part(name);
        for (const Mesh& surface : surfaces) {
          draft_.place(surface, skinned ? instance : world * instance, part);
        }
      }
    } catch (const BadFile& error) {
      throw BadFile("mesh " + std::to_string(to_size(node.at("mesh"))) + ": " + error.what());
    }
  }

  std::vector<Affine> instances(const Json& node) {
    const Json* given = find(node, {"extensions", "EXT_mesh_gpu_instancing", "attributes"});
    if (!given || given->empty()) return {Affine{}};
    std::map<std::string, Table> tables;
    for (const auto& [name, index] : given->get_ref<const Json::object_t&>()) {
      tables[name] = file_.accessor(index);
    }
    const size_t count = tables.begin()->second.rows();
    if (count > kMaxNodes) throw too_many_instances(kMaxNodes);
    const Table *moves = column(tables, "TRANSLATION", count, 3),
                *turns = column(tables, "ROTATION", count, 4),
                *scales = column(tables, "SCALE", count, 3);
    std::vector<Affine> result(count);
    for (size_t i = 0; i < count; ++i) {
      result[i] =
          from_parts(moves ? (*moves)[i] : kNoMove.data(), turns ? (*turns)[i] : kNoTurn.data(),
                     scales ? (*scales)[i] : kNoScale.data());
    }
    return result;
  }

  std::vector<Mesh> read_surfaces(const Json& mesh, const Json& node) {
    std::vector<Mesh> surfaces;
    for (const Json& primitive : list(mesh, "primitives")) {
      const size_t mode = size_or(primitive, "mode", kTriangles);
      if (mode > kFan) throw BadFile("a primitive has the unknown mode " + std::to_string(mode));
      if (mode < kTriangles) draft_.warn("points and lines are left out");
      if (mode < kTriangles || !find(primitive, {"attributes", "POSITION"})) continue;

      PrimitiveData data = file_.primitive(primitive);
      morph(data, list(primitive, "targets"),
            list(find(node, {"weights"}) ? node : mesh, "weights"));
      Mesh surface = to_vertices(data);
      add_triangles(surface, data.indices, mode);
      if (const Json* skin = find(node, {"skin"})) pose(surface, data, file_.item("skins", *skin));
      const Json* material = find(primitive, {"material"});
      surface.triangle_materials.assign(surface.triangles.size(),
                                        material ? materials_.add(*material) : kNoMaterial);
      surfaces.push_back(std::move(surface));
    }
    return surfaces;
  }

  void morph(PrimitiveData& data, const Json& targets, const Json& weights) {
    for (size_t t = 0; t < std::min(targets.size(), weights.size()); ++t) {
      const double weight = weights[t];
      for (auto& [name, table] : data.attributes) {
        const Json* index = weight == 0 ? nullptr : find(targets[t], {name.c_str()});
        if (!index) continue;
        const std::vector<double> change = file_.accessor(*index).values;
        if (change.size() != table.values.size())
          throw BadFile("a morph target has the wrong count");
        for (size_t i = 0; i < change.size(); ++i) table.values[i] += weight * change[i];
      }
    }
  }

  std::vector<Affine> joint_transforms(const Json& skin) {
    std::vector<Affine> joints;
    for (const Json& node : list(skin, "joints")) joints.push_back(world_[node_index(node)]);
    if (const Json* index = find(skin, {"inverseBindMatrices"})) {
      const Table binds = file_.accessor(*index);
      if (binds.width != 16 || binds.rows() < joints.size()) throw BadFile("a joint has no matrix");
      for (size_t j = 0; j < joints.size(); ++j) joints[j] = joints[j] * from_matrix(binds[j]);
    }
    return joints;
  }

  void pose(Mesh& surface, const PrimitiveData& data, const Json& skin) {
    const std::vector<Affine> joints = joint_transforms(skin);
    const size_t count = surface.positions.size();
    std::vector<Affine> blends(count, {Mat3d{}, {}});
    std::vector<double> totals(count), greatest(count);
    std::vector<size_t> strongest(count, kNoJoint);
    for (int set = 0;; ++set) {
      const Table *ids = column(data.attributes, "JOINTS_" + std::to_string(set), count, 4),
                  *weights = column(data.attributes, "WEIGHTS_" + std::to_string(set), count, 4);
      if (!ids || !weights) break;
      for (size_t i = 0; i < 4 * count; ++i) {
        const size_t v = i / 4;
        const double id = (*ids)[v][i % 4], weight = (*weights)[v][i % 4];
        if (weight == 0) continue;
        if (!(id >= 0 && id < double(joints.size())))
          throw BadFile("a vertex uses a missing joint");
        blends[v].linear += joints[size_t(id)].linear * weight;
        blends[v].offset += joints[size_t(id)].offset * weight;
        totals[v] += weight;
        if (weight > greatest[v]) strongest[v] = to_size(list(skin, "joints")[size_t(id)]);
        greatest[v] = std::max(greatest[v], weight);
      }
    }
    if (!surface.triangles.empty())
      strongest_.insert(strongest_.end(), strongest.begin(), strongest.end());
    for (size_t v = 0; v < count; ++v) {
      if (totals[v] == 0) continue;
      surface.positions[v] = Vec3(blends[v] * Vec3d(surface.positions[v]) / totals[v]);
      if (!surface.normals.empty())
        surface.normals[v] = moved_normal(blends[v].linear, surface.normals[v]);
    }
    for (Triangle& triangle : surface.triangles) {
      if (determinant(blends[triangle[0]].linear) < 0) std::swap(triangle[1], triangle[2]);
    }
  }

  static constexpr size_t kNoJoint = SIZE_MAX;

  GltfFile& file_;
  Draft& draft_;
  GltfMaterials materials_;
  const Json& nodes_;
  std::vector<Affine> world_;
  std::vector<bool> placed_;
  std::map<size_t, std::vector<Mesh>> surfaces_;  ///< By mesh.
  std::vector<uint32_t> bones_;                   ///< By node.
  std::vector<size_t> strongest_;  ///< The node that most moves each vertex of a skinned mesh.
};

}  // namespace

void read_gltf(std::string_view file, Draft& draft) {
  try {
    GltfFile gltf(file, draft.path.parent_path());
    check_extensions(gltf.root());
    GltfSceneReader(gltf, draft).read();
  } catch (const Json::exception& error) {
    // Without the library's "[json.exception.type_error.302] ", or a long token that it repeats.
    const std::string_view cause = error.what();
    throw BadFile("it is not valid glTF: " + std::string(cause.substr(cause.find(' ') + 1, 200)));
  }
}

}  // namespace rubble::importing
