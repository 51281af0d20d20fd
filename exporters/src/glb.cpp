// glTF with a node for each track.
#include "glb.hpp"

#include <algorithm>

#include "collection/shape_set.hpp"
#include "gltf_document.hpp"
#include "motion.hpp"
#include "surface.hpp"
#include "utf8.hpp"

namespace rubble::exporting {
namespace {

// Where each part of the work ends, as a share of the whole.
constexpr double kMeshesDone = 0.2, kFramesDone = 0.6, kChannelsDone = 0.7;

std::vector<double> numbers(Vec3 v) { return {v.x, v.y, v.z}; }
std::vector<double> numbers(Quat q) { return {q.x, q.y, q.z, q.w}; }

class SceneWriter {
 public:
  SceneWriter(const Job& job, GltfDocument& document)
      : job_(job),
        document_(document),
        model_(document.model),
        tracks_(job.contents.track_count()) {}

  void write() {
    model_.defaultScene = 0;
    model_.scenes.emplace_back().name = "scene";
    for (const CacheContents::Destructible& destructible : job_.contents.destructibles) {
      add_pieces(destructible.name.empty() ? "piece" : destructible.name, destructible.collection);
    }
    for (const CacheContents::Body& body : job_.contents.bodies) {
      add_node(body.name.empty() ? "body" : body.name, shape_mesh(body.shape), {});
    }
  }

 private:
  void add_node(const std::string& name, int mesh, Vec3 position) {
    job_.report(kMeshesDone * double(model_.nodes.size()) / double(tracks_));
    tinygltf::Node node;
    node.name = valid_utf8(name);
    node.mesh = mesh;
    node.translation = numbers(position);
    model_.scenes[0].nodes.push_back(add(model_.nodes, std::move(node)));
  }

  void add_pieces(const std::string& name, const Collection& collection) {
    const CollectionData& data = collection.data();
    const auto earlier =
        std::find_if(collections_.begin(), collections_.end(),
                     [&](const auto& seen) { return seen.first == &data || *seen.first == data; });
    const bool is_new = earlier == collections_.end();
    const size_t first_node = is_new ? model_.nodes.size() : earlier->second;
    if (is_new) collections_.emplace_back(&data, first_node);
    materials_.clear();
    for (size_t i = 0; i < data.pieces.size(); ++i) {
      const Piece& piece = data.pieces[i];
      const int mesh = is_new ? add_mesh(data.mesh, piece.vertices, piece.triangles)
                              : model_.nodes[first_node + i].mesh;
      add_node(name + "_" + std::to_string(i), mesh, piece.center);
    }
  }

  int shape_mesh(const Shape& shape) {
    if (std::holds_alternative<Plane>(shape)) return -1;
    const uint32_t number = shapes_.add(shape);
    if (number == shape_meshes_.size()) shape_meshes_.push_back(add_shape(shape));
    return shape_meshes_[number];
  }

  int add_shape(const Shape& shape) {
    const auto add_whole = [&](const Mesh& mesh) {
      materials_.clear();
      return add_mesh(mesh, {0, uint32_t(mesh.positions.size())},
                      {0, uint32_t(mesh.triangles.size())});
    };
    // Not a copy: the document goes on referring to its textures.
    if (const auto* own = std::get_if<TriangleMesh>(&shape)) return add_whole(own->mesh());
    const auto mesh = to_mesh(shape);
    if (!mesh) throw Failure(mesh.error().message);
    return add_whole(*mesh);
  }

  int add_mesh(const Mesh& source, Range vertices, Range triangles) {
    tinygltf::Mesh mesh;
    for (const Surface& surface : surfaces_of(source, vertices, triangles)) {
      mesh.primitives.push_back(to_primitive(surface));
      mesh.primitives.back().material = material(source, surface.material);
    }
    return mesh.primitives.empty() ? -1 : add(model_.meshes, std::move(mesh));
  }

  int material(const Mesh& source, uint32_t index) {
    if (index == kNoMaterial) {
      // glTF's own default is a white metal.
      const SurfaceMaterial plain{.name = "default", .base_color = {0.6f, 0.6f, 0.6f, 1}};
      if (plain_material_ < 0) plain_material_ = document_.add_material(plain, source);
      return plain_material_;
    }
    const auto [entry, is_new] = materials_.try_emplace(index);
    if (is_new) entry->second = document_.add_material(source.materials[index], source);
    return entry->second;
  }

  tinygltf::Primitive to_primitive(const Surface& surface) {
    const Mesh& mesh = surface.mesh;
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.indices = document_.add_indices(mesh);
    const auto add_attribute = [&](const std::string& name, const auto& rows) {
      if (rows.empty()) return;
      primitive.attributes[name] = document_.add_floats(rows, TINYGLTF_TARGET_ARRAY_BUFFER);
    };
    add_attribute("POSITION", mesh.positions);
    const Bounds bounds = bounds_of(mesh);
    model_.accessors.back().minValues = numbers(bounds.low);
    model_.accessors.back().maxValues = numbers(bounds.high);
    add_attribute("NORMAL", mesh.normals);
    add_attribute("TANGENT", surface.tangents);
    add_attribute("COLOR_0", mesh.colors);
    for (size_t set = 0; set < mesh.uv_sets.size(); ++set) {
      add_attribute("TEXCOORD_" + std::to_string(set), mesh.uv_sets[set]);
    }
    return primitive;
  }

  const Job& job_;
  GltfDocument& document_;
  tinygltf::Model& model_;
  size_t tracks_;
  std::vector<std::pair<const CollectionData*, size_t>> collections_;  ///< With their first nodes.
  ShapeSet shapes_;
  std::vector<int> shape_meshes_;      ///< For each of those.
  std::map<uint32_t, int> materials_;  ///< Of the collection or shape being written.
  int plain_material_ = -1;
};

/// Poses each node as in the first frame, and moves it through the rest.
class ClipWriter {
 public:
  ClipWriter(const Job& job, GltfDocument& document) : job_(job), document_(document) {}

  void write() {
    std::vector<Motion> motions = read_motions();
    for (size_t i = 0; i < motions.size(); ++i) {
      job_.report(kFramesDone + (kChannelsDone - kFramesDone) * double(i) / double(motions.size()));
      const Motion motion = std::move(motions[i]);
      tinygltf::Node& node = document_.model.nodes[i];
      node.translation = numbers(motion.position.values[0]);
      node.rotation = numbers(motion.rotation.values[0]);
      if (motion.scale.values[0].x != 1) node.scale = numbers(motion.scale.values[0]);
      if (motion.rotation.changes()) add_channel(i, "rotation", "LINEAR", motion.rotation);
      if (motion.scale.changes()) add_channel(i, "scale", "STEP", motion.scale);
      // A clip needs a channel, even if nothing moves.
      if (motion.position.changes() || (i + 1 == motions.size() && clip_.channels.empty())) {
        add_channel(i, "translation", "LINEAR", motion.position);
      }
    }
    clip_.name = "simulation";
    if (!motions.empty()) document_.model.animations.push_back(std::move(clip_));
  }

 private:
  std::vector<Motion> read_motions() const {
    const uint32_t count = job_.cache->frame_count();
    if (count == 0) throw Failure("the cache has no frames");
    std::vector<Motion> motions(job_.contents.track_count());
    for (uint32_t f = 0; f < count; ++f) {
      job_.report(kMeshesDone + (kFramesDone - kMeshesDone) * f / count);
      const auto frame = job_.cache->frame(f);
      if (!frame) throw Failure(frame.error().message);
      uint64_t size = 0;
      for (size_t i = 0; i < motions.size(); ++i) {
        motions[i].add(f, frame->transforms[i], frame->scales[i]);
        size += motions[i].position.size() + motions[i].rotation.size() + motions[i].scale.size();
      }
      document_.check_size(size);  // Before they fill the memory.
    }
    return motions;
  }

  int times(const std::vector<uint32_t>& frames) {
    const auto [entry, is_new] = times_.try_emplace(frames);
    if (!is_new) return entry->second;
    std::vector<float> seconds;
    for (const uint32_t frame : frames) {
      const auto time = float(frame / job_.contents.fps);
      if (!std::isfinite(time) || (!seconds.empty() && time <= seconds.back())) {
        throw Failure("glTF's times cannot tell frame " + std::to_string(frame) + " from the last");
      }
      seconds.push_back(time);
    }
    entry->second = document_.add_floats(seconds, 0);
    document_.model.accessors.back().minValues = {seconds.front()};
    document_.model.accessors.back().maxValues = {seconds.back()};
    return entry->second;
  }

  template <class T>
  void add_channel(size_t node, const char* path, const char* interpolation, const Keys<T>& keys) {
    tinygltf::AnimationSampler sampler;
    sampler.input = times(keys.frames);
    sampler.output = document_.add_floats(keys.values, 0);
    sampler.interpolation = interpolation;
    tinygltf::AnimationChannel channel;
    channel.sampler = add(clip_.samplers, std::move(sampler));
    channel.target_node = int(node);
    channel.target_path = path;
    clip_.channels.push_back(std::move(channel));
  }

  const Job& job_;
  GltfDocument& document_;
  tinygltf::Animation clip_;
  std::map<std::vector<uint32_t>, int> times_;  ///< Accessors, by the frames that they hold.
};

}  // namespace

std::string to_glb(const Job& job, uint64_t max_size) {
  GltfDocument document(max_size);
  SceneWriter(job, document).write();
  if (job.cache) ClipWriter(job, document).write();
  job.report(kChannelsDone);
  return document.to_glb();
}

}  // namespace rubble::exporting
