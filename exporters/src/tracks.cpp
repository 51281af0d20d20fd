#include "tracks.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "collection/shape_set.hpp"
#include "utf8.hpp"

namespace rubble::exporting {
namespace {

Vec3 center_of_mass(const Collection& collection) {
  Vec3d moment;
  for (const Piece& piece : collection.pieces()) moment += Vec3d(piece.center) * piece.volume;
  return Vec3(moment / collection.volume());
}

/// Whether two materials are equal, though their meshes may number the textures differently.
bool look_alike(SurfaceMaterial a, const Mesh& a_owner, const SurfaceMaterial& b,
                const Mesh& b_owner) {
  const auto renumber = [&](TextureSlot& own, const TextureSlot& other) {
    if (own.texture < 0 || other.texture < 0) return true;
    const int32_t before = std::exchange(own.texture, other.texture);
    return a_owner.textures[before].bytes == b_owner.textures[other.texture].bytes;
  };
  return renumber(a.base_color_map, b.base_color_map) &&
         renumber(a.metallic_roughness_map, b.metallic_roughness_map) &&
         renumber(a.normal_map, b.normal_map) && renumber(a.occlusion_map, b.occlusion_map) &&
         renumber(a.emissive_map, b.emissive_map) && a == b;
}

bool belongs_in(const Batch& batch, const Surface& surface, const Mesh& owner) {
  const Mesh &a = batch.surface.mesh, &b = surface.mesh;
  if (a.normals.empty() != b.normals.empty() || a.colors.empty() != b.colors.empty() ||
      a.uv_sets.size() != b.uv_sets.size()) {
    return false;
  }
  const uint32_t first = batch.surface.material, second = surface.material;
  if (first == kNoMaterial || second == kNoMaterial) return first == second;
  return look_alike(batch.owner->materials[first], *batch.owner, owner.materials[second], owner);
}

void append(const Surface& from, Surface& to) {
  const auto extend = [](auto& rows, const auto& more) {
    rows.insert(rows.end(), more.begin(), more.end());
  };
  const auto first = uint32_t(to.mesh.positions.size());
  for (const Triangle& t : from.mesh.triangles) {
    to.mesh.triangles.push_back({first + t[0], first + t[1], first + t[2]});
  }
  extend(to.mesh.positions, from.mesh.positions);
  extend(to.mesh.normals, from.mesh.normals);
  extend(to.mesh.colors, from.mesh.colors);
  extend(to.tangents, from.tangents);
  to.mesh.uv_sets.resize(from.mesh.uv_sets.size());
  for (size_t set = 0; set < to.mesh.uv_sets.size(); ++set) {
    extend(to.mesh.uv_sets[set], from.mesh.uv_sets[set]);
  }
}

}  // namespace

Tracks::Tracks(const Job& job) {
  tracks_.reserve(job.contents.track_count());
  add_pieces(job);
  add_bodies(job.contents);
}

void Tracks::add_pieces(const Job& job) {
  std::vector<std::pair<const CollectionData*, uint32_t>> originals;  // With their first tracks.
  for (const CacheContents::Destructible& destructible : job.contents.destructibles) {
    const CollectionData* own = &destructible.collection.data();
    auto original = std::find_if(originals.begin(), originals.end(), [&](const auto& seen) {
      return seen.first == own || *seen.first == *own;
    });
    if (original == originals.end()) original = originals.emplace(original, own, uint32_t(size()));
    const std::string name = destructible.name.empty() ? "piece" : valid_utf8(destructible.name);
    const Vec3 middle = center_of_mass(destructible.collection);
    for (uint32_t i = 0; i < own->pieces.size(); ++i) {
      const Piece& piece = own->pieces[i];
      const Vec3 position = piece.center + (piece.center - middle) * job.options.explode;
      if (!is_finite(position)) throw Failure("explode is too large");
      tracks_.push_back({name + "_" + std::to_string(i), &original->first->mesh, piece.vertices,
                         piece.triangles, position, original->second + i});
    }
  }
}

void Tracks::add_bodies(const CacheContents& contents) {
  ShapeSet shapes;
  std::vector<Track> originals;  // For each of those.
  for (const CacheContents::Body& body : contents.bodies) {
    const uint32_t number = shapes.add(body.shape);
    if (number == originals.size()) {
      const auto* own = std::get_if<TriangleMesh>(&body.shape);
      const Mesh& mesh = own ? own->mesh()
                         : std::holds_alternative<Plane>(body.shape)
                             ? shape_meshes_.emplace_back()
                             : shape_meshes_.emplace_back(or_throw(to_mesh(body.shape)));
      originals.push_back({.mesh = &mesh,
                           .vertices = {0, uint32_t(mesh.positions.size())},
                           .triangles = {0, uint32_t(mesh.triangles.size())},
                           .original = uint32_t(size())});
    }
    tracks_.emplace_back(originals[number]).name =
        body.name.empty() ? "body" : valid_utf8(body.name);
  }
}

std::vector<float> radii_of(const Tracks& tracks) {
  std::vector<float> radii;
  for (const Track& track : tracks) {
    float radius = 0;
    if (track.original < radii.size()) {
      radius = radii[track.original];
    } else {
      for (const Vec3 p : track.vertices.of(track.mesh->positions)) {
        radius = std::max(radius, length(p));
      }
    }
    radii.push_back(radius);
  }
  return radii;
}

std::vector<Batch> batches_of(const Tracks& tracks) {
  std::vector<Batch> batches;
  std::map<std::pair<const Mesh*, uint32_t>, size_t> known;  // By owner and material.
  for (uint32_t i = 0; i < tracks.size(); ++i) {
    const Mesh* owner = tracks[i].mesh;
    for (const Surface& surface : tracks[i].surfaces()) {
      const auto [entry, is_new] = known.try_emplace({owner, surface.material}, 0);
      size_t& index = entry->second;
      while (is_new && index < batches.size() && !belongs_in(batches[index], surface, *owner)) {
        ++index;
      }
      if (index == batches.size()) batches.push_back({owner, {surface.material}});
      Batch& batch = batches[index];
      append(surface, batch.surface);
      batch.tracks.resize(batch.surface.mesh.positions.size(), i);
    }
  }
  return batches;
}

void pose_batch(Batch& batch, const std::vector<Transform>& poses) {
  Mesh& mesh = batch.surface.mesh;
  for (size_t v = 0; v < batch.tracks.size(); ++v) {
    const Transform& pose = poses[batch.tracks[v]];
    mesh.positions[v] = pose * mesh.positions[v];
    if (!mesh.normals.empty()) mesh.normals[v] = pose.rotation * mesh.normals[v];
    if (batch.surface.tangents.empty()) continue;
    std::array<float, 4>& tangent = batch.surface.tangents[v];
    const Vec3 turned = pose.rotation * Vec3{tangent[0], tangent[1], tangent[2]};
    tangent = {turned.x, turned.y, turned.z, tangent[3]};
  }
}

}  // namespace rubble::exporting
