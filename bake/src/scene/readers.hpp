// The readers of each part of a scene file, and what they share. They throw as Node does.
#pragma once

#include <vector>

#include "node.hpp"
#include "scene/layers.hpp"
#include "scene_file.hpp"

namespace rubble::baking {

// Far beyond real use, and near enough that single precision cannot overflow.
constexpr Limits kTime{0, 1e9, "s"};
constexpr Limits kVelocity{-1e5, 1e5, "m/s"};
constexpr Limits kSpin{-1e5, 1e5, "rad/s"};
constexpr Limits kAcceleration{-1e6, 1e6, "m/s²"};
constexpr Limits kSwing{0, 3.1416, "rad"};

using Table = std::vector<Key>;

inline Table operator+(Table a, const Table& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// For an object whose "type" has been read already, to choose its other keys.
inline Key type_key() {
  return {"type", [](const Node&) {}};
}

/// Changes only what the node names; a preset names everything.
Reader into_material(Material& material);
/// One factor for all axes, or one for each.
Reader into_scale(Vec3& scale);
Reader into_damping(Damping& damping);
Reader into_region(Region& region);
/// A factor, or "unbreakable".
Reader into_strength(float& factor);

/// A destructible's zones, levels, debris and cutting. Its material must be read before them.
Table breaking_keys(DestructibleOptions& options);
/// Accepts the keys that read_groups() reads, once every destructible has its name.
Table group_keys();
void read_groups(const Node& destructibles, SceneFile& scene);
/// Its place in the scene's list.
size_t find_destructible(const Node& name, const SceneFile& scene);
void warn_if_too_late(const Node& node, double time, const SceneFile& scene);
SceneFile::TimedDamage read_damage(const Node& node, const SceneFile& scene);

/// What is to come from a file is left empty, and added to `files`.
void read_shape(const Node& node, Shape& shape, std::vector<ShapeFile>& files);

/// What a keyframe leaves out stays as it was, at first as in `pose`.
std::vector<Keyframe> read_keyframes(const Node& list, const Transform& pose);

SceneFile::Body read_body(const Node& node, const SceneFile& scene, const Layers& layers);
SceneFile::Destructible read_destructible(const Node& node, const SceneFile& scene,
                                          const Layers& layers);
SceneFile::Character read_character(const Node& node, const SceneFile& scene, const Layers& layers);
SceneFile::Vehicle read_vehicle(const Node& node, const Layers& layers);
SceneFile::PlacedField read_field(const Node& node, const Layers& layers);
/// The whole list. The scene has its bodies and destructibles already.
std::vector<SceneFile::Joint> read_joints(const Node& list, const SceneFile& scene);

}  // namespace rubble::baking
