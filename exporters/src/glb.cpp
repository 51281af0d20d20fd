#include "glb.hpp"

#include <array>
#include <numeric>

#include "gltf_clip.hpp"
#include "gltf_document.hpp"
#include "gltf_physics.hpp"
#include "tracks.hpp"

namespace rubble::exporting {
namespace {

// Where each part of the work ends, as a share of the whole.
constexpr double kMeshesDone = 0.2, kClipDone = 0.7;

/// Returns their indices, which are those of the tracks.
std::vector<int> add_nodes(const Tracks& tracks, tinygltf::Model& model) {
  model.nodes.resize(tracks.size());
  for (size_t i = 0; i < tracks.size(); ++i) {
    model.nodes[i].name = tracks[i].name;
    model.nodes[i].translation = numbers(tracks[i].position);
  }
  std::vector<int> nodes(tracks.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

int add_mesh(const Track& track, GltfDocument& document) {
  tinygltf::Mesh mesh;
  for (const Surface& surface : track.surfaces()) {
    mesh.primitives.push_back(document.add_primitive(surface, *track.mesh));
  }
  return mesh.primitives.empty() ? -1 : add(document.model.meshes, std::move(mesh));
}

/// With its vertices in the bind pose, each following one joint alone.
tinygltf::Primitive add_bound_primitive(Batch batch, const std::vector<Transform>& poses,
                                        GltfDocument& document) {
  pose_batch(batch, poses);
  std::vector<std::array<uint16_t, 4>> joints;
  for (const uint32_t track : batch.tracks) joints.push_back({uint16_t(track), 0, 0, 0});
  tinygltf::Primitive primitive = document.add_primitive(batch.surface, *batch.owner);
  primitive.attributes["JOINTS_0"] = document.add_joints(joints);
  primitive.attributes["WEIGHTS_0"] = document.add_floats(
      std::vector(joints.size(), std::array<float, 4>{1, 0, 0, 0}), TINYGLTF_TARGET_ARRAY_BUFFER);
  return primitive;
}

int add_skin(const std::vector<int>& joints, const std::vector<Transform>& poses,
             GltfDocument& document) {
  std::vector<std::array<float, 16>> inverses;
  for (const Transform& pose : poses) {
    const auto [p, rotation] = inverse(pose);
    const auto [x, y, z] = to_matrix(rotation);
    inverses.push_back({x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, p.x, p.y, p.z, 1});
  }
  tinygltf::Skin skin;
  skin.name = "skeleton";
  skin.joints = joints;
  skin.inverseBindMatrices = document.add_floats(inverses, 0);
  return add(document.model.skins, std::move(skin));
}

}  // namespace

void write_glb(const Job& job, Output& output) { write_glb_within(job, output, UINT32_MAX); }

void write_glb_within(const Job& job, Output& output, uint64_t max_size) {
  const Tracks tracks(job);
  GltfDocument document(max_size);
  tinygltf::Model& model = document.model;
  model.scenes[0].nodes = add_nodes(tracks, model);
  for (size_t i = 0; i < tracks.size(); ++i) {
    job.report(kMeshesDone * double(i) / double(tracks.size()));
    const uint32_t original = tracks[i].original;
    model.nodes[i].mesh =
        original == i ? add_mesh(tracks[i], document) : model.nodes[original].mesh;
  }
  if (job.cache) {
    add_clip(job, document, kMeshesDone, kClipDone);
  } else if (!job.options.bare) {
    add_physics(job, document, kMeshesDone, kClipDone);
  }
  job.report(kClipDone);
  document.write(output);
}

void write_skinned_glb(const Job& job, Output& output) {
  if (const size_t count = job.contents.track_count(); count > UINT16_MAX + 1) {
    throw Failure("a glTF skin holds at most 65,536 joints, and this cache needs " +
                  std::to_string(count));
  }
  const Tracks tracks(job);
  GltfDocument document;
  tinygltf::Model& model = document.model;
  tinygltf::Node root;
  root.name = "skeleton";
  root.children = add_nodes(tracks, model);
  model.scenes[0].nodes = {add(model.nodes, root)};
  const std::vector<Transform> poses = add_clip(job, document, 0, kClipDone);

  tinygltf::Mesh mesh;
  for (Batch& batch : batches_of(tracks)) {
    job.report(kClipDone);
    mesh.primitives.push_back(add_bound_primitive(std::move(batch), poses, document));
  }
  if (!mesh.primitives.empty()) {
    tinygltf::Node node;
    node.name = mesh.name = "pieces";
    node.mesh = add(model.meshes, std::move(mesh));
    node.skin = add_skin(root.children, poses, document);
    model.scenes[0].nodes.push_back(add(model.nodes, std::move(node)));
  }
  document.write(output);
}

}  // namespace rubble::exporting
