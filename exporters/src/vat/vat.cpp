#include "vat.hpp"

#include <algorithm>

#include "exr.hpp"
#include "gltf_document.hpp"
#include "json.hpp"
#include "text.hpp"
#include "vat_shader.hpp"

namespace rubble::exporting {
namespace {

constexpr double kMeshDone = 0.2;  // As a share of the work.

/// Where each track is, with what is absent at the origin.
CacheFrame poses_at(const Job& job, uint32_t index) {
  CacheFrame frame = or_throw(job.cache->frame(index));
  for (size_t i = 0; i < frame.transforms.size(); ++i) {
    Transform& pose = frame.transforms[i];
    pose = frame.scales[i] > 0 ? Transform{pose.position, normalized(pose.rotation)} : Transform{};
    if (!is_finite(pose.position) || !(dot(pose.rotation, pose.rotation) > 0.5f))
      throw Failure("frame " + std::to_string(index) + " has a transform that is not valid");
  }
  return frame;
}

/// Exact in half floats, as some engines keep UVs, for two million tracks. v starts at 1, so that
/// 1 - v is never another track's.
Vec2 track_uv(uint32_t track) {
  const uint32_t row = track / 1024;
  return {float(track % 1024), float(row + 1)};
}

/// Returns the UV set that holds the tracks: the first that no surface uses.
size_t write_mesh(const Tracks& tracks, const std::vector<Transform>& poses, Output& output) {
  std::vector<Batch> batches = batches_of(tracks);
  if (batches.empty()) throw Failure("the cache has nothing to draw");
  size_t uv_set = 1;
  for (const Batch& batch : batches) uv_set = std::max(uv_set, batch.surface.mesh.uv_sets.size());

  GltfDocument document;
  tinygltf::Mesh mesh;
  for (Batch& batch : batches) {
    pose_batch(batch, poses);
    std::vector<std::vector<Vec2>>& sets = batch.surface.mesh.uv_sets;
    sets.resize(uv_set + 1, std::vector<Vec2>(batch.tracks.size()));
    std::transform(batch.tracks.begin(), batch.tracks.end(), sets.back().begin(), track_uv);
    mesh.primitives.push_back(document.add_primitive(batch.surface, *batch.owner));
  }
  tinygltf::Node node;
  node.name = "simulation";
  node.mesh = add(document.model.meshes, std::move(mesh));
  document.model.scenes[0].nodes.push_back(add(document.model.nodes, std::move(node)));
  document.write(output);
  return uv_set;
}

/// Returns bounds that hold every frame.
Bounds write_images(const Job& job, const Tracks& tracks, const std::vector<Transform>& first,
                    ExrWriter positions, ExrWriter rotations) {
  const std::vector<float> radii = radii_of(tracks);
  const uint32_t frames = job.cache->frame_count();
  Bounds bounds;
  for (uint32_t f = 0; f < frames; ++f) {
    job.report(kMeshDone + (1 - kMeshDone) * f / frames);
    const CacheFrame frame = poses_at(job, f);
    for (size_t i = 0; i < tracks.size(); ++i) {
      const Vec3 p = frame.transforms[i].position;
      const Quat q = frame.transforms[i].rotation * inverse(first[i].rotation);
      const float scale = frame.scales[i];
      positions.add({p.x, p.y, p.z, scale});
      rotations.add({q.x, q.y, q.z, q.w});
      if (scale > 0 && radii[i] > 0) bounds.add(Bounds{p, p}.grown(radii[i] * scale));
    }
  }
  positions.finish();
  rotations.finish();
  return bounds.empty() ? Bounds{{}, {}} : bounds;
}

}  // namespace

ImageSize vat_size(uint64_t tracks, uint64_t frames) {
  constexpr uint32_t kUsual = 4096, kLargest = 16384;  // Sides that phones and desktops take.
  if (tracks <= kUsual && frames <= kUsual) return {uint32_t(tracks), uint32_t(frames)};
  for (uint32_t width = kUsual; width <= kLargest; width *= 2) {
    const uint64_t height = (tracks * frames + width - 1) / width;
    if (height <= width) return {width, uint32_t(height)};
  }
  throw Failure(std::to_string(tracks) + " tracks over " + std::to_string(frames) +
                " frames do not fit in a texture of 16384 by 16384; use fewer pieces or frames");
}

void write_vat(const Job& job, Output& output) {
  const Tracks tracks(job);
  const uint32_t frames = job.cache->frame_count();
  const ImageSize size = vat_size(tracks.size(), frames);
  const std::vector<Transform> first = poses_at(job, 0).transforms;
  const size_t uv_set = write_mesh(tracks, first, output);

  const std::string positions = output.add_file("positions", ".exr");
  const std::string rotations = output.add_file("rotations", ".exr");
  const Bounds bounds =
      write_images(job, tracks, first, {output, positions, size.width, size.height},
                   {output, rotations, size.width, size.height});
  const std::string shader = output.add_file("vat", ".glsl");
  output.write(shader, kVatShader);

  std::string text = "{\n  \"version\": 1";
  const auto member = [&](const char* key, const auto& value) {
    put(text, ",\n  \"", key, "\": ", value);
  };
  member("mesh", json_string(output.path().filename().string()));
  member("positions", json_string(positions));
  member("rotations", json_string(rotations));
  member("shader", json_string(shader));
  member("width", size.width);
  member("height", size.height);
  member("tracks", tracks.size());
  member("frames", frames);
  member("fps", job.contents.fps);
  member("uv_set", uv_set);
  member("low", json_vector(bounds.low));
  member("high", json_vector(bounds.high));
  member("names", json_names(tracks));
  output.write(output.add_file("vat", ".json"), text + "\n}\n");
}

}  // namespace rubble::exporting
