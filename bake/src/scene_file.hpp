// What a scene file says. docs/scenes.md describes each key.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <rubble/character.hpp>
#include <rubble/field.hpp>
#include <rubble/result.hpp>
#include <rubble/shape.hpp>
#include <rubble/vehicle.hpp>
#include <rubble/world.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "bake/jobs.hpp"
#include "keyframes.hpp"

namespace rubble::baking {

constexpr uint64_t kMaxSceneBytes = 256 << 20;

/// Where a collection comes from: one of `shape`, `mesh` and `collection`.
struct AssetSource {
  std::optional<Shape> shape;
  std::filesystem::path mesh, collection;
  ImportOptions importing;
  FractureRecipe fracture;

  friend bool operator==(const AssetSource&, const AssetSource&) = default;
};

/// The file that a mesh, a convex shape or a height field is still to be read from.
struct ShapeFile {
  std::string place;
  std::filesystem::path path{};
  ImportOptions importing{};
  Vec3 scale{1, 1, 1};           ///< An image's y is the height of white.
  std::optional<size_t> part{};  ///< Which of a compound's parts it is for.
};

/// Each entry has its `place` in the file, for faults that are found later.
struct SceneFile {
  struct Destructible {
    std::string place, name;
    AssetSource source;
    Vec3 scale{1, 1, 1};
    DestructibleOptions options;
    std::vector<ShapeFile> files{};
    std::vector<size_t> bonded_to{};  ///< In the scene's list.
  };
  /// Destructibles that are bonded into one, or one that stands alone.
  struct Group {
    std::vector<size_t> members;  ///< Ascending. The first has the options that they share.
    float seam_strength = 1;
    float seam_gap = 0.001f;  ///< m
  };
  struct TimedControls {
    double time = 0;
    VehicleControls controls{};
  };
  struct Vehicle {
    VehicleOptions options{};  ///< Without its chassis.
    std::vector<TimedControls> controls{};
  };
  struct Body {
    std::string place, name;
    BodyOptions options;
    std::vector<ShapeFile> files{};
    std::vector<Keyframe> keyframes{};
    std::optional<Vehicle> vehicle{};  ///< Of which it is the chassis.
  };
  /// What is unset stays as it was imported.
  struct BoneChange {
    std::string place;
    std::vector<std::string> names{};
    std::optional<Shape> collider{};
    std::vector<ShapeFile> files{};
    std::optional<Vec3> axis{};
    std::optional<float> swing{};
    std::optional<Limit> twist{};
  };
  struct Character {
    std::string place, name;
    CharacterOptions options{};
    std::vector<Keyframe> keyframes{};  ///< At least one.
    std::filesystem::path file{};
    ImportOptions importing{};
    std::optional<float> thickness{};  ///< Set to fit colliders to the bones.
    std::vector<BoneChange> changes{};
    bool plays = true, loop = false;
    std::optional<std::string> clip_name{};  ///< Unset, the first.
    double clip_time = 0, clip_speed = 1;
    std::optional<double> ragdoll_at{};
    // From the file, once it has been read.
    Skeleton skeleton{};
    Clip clip{};
  };
  struct JointEnd {
    std::optional<size_t> body{}, destructible{};  ///< In the scene's lists.
    std::optional<uint32_t> piece{};               ///< Unset, the nearest to the anchor.
    Vec3 position{};                               ///< Of that body or destructible.

    bool is_world() const { return !body && !destructible; }
  };
  struct Joint {
    std::string place, name;
    JointEnd a{}, b{};
    JointOptions options{};  ///< Without its ends.
  };
  struct PlacedField {
    std::string place;
    Field field;
    std::vector<Keyframe> keyframes{};
  };
  struct TimedDamage {
    std::string place;
    double time = 0;
    Damage damage{};               ///< Without its `only`.
    std::optional<size_t> only{};  ///< In the scene's destructibles.
  };

  std::filesystem::path path;
  double duration = 5, fps = 60;
  float error = 0.001f;  ///< Of the cache; m.
  bool ground = true;
  WorldOptions world;
  Material material;
  std::vector<Destructible> destructibles;
  std::vector<Group> groups;
  std::vector<Body> bodies;
  std::vector<Character> characters;
  std::vector<Joint> joints;
  std::vector<PlacedField> fields;
  std::vector<TimedDamage> damage;
  uint32_t events_per_step = 10;  ///< The most of one type that the report lists.
  std::vector<std::string> warnings;

  uint32_t steps() const;
  /// The step, from 0, whose start is nearest to a time.
  uint64_t step_at(double time) const;
  /// The file itself and those that it names.
  std::vector<std::filesystem::path> inputs() const;
};

/// Opens no file: `path` is for messages and for relative paths.
Result<SceneFile> parse_scene(std::string_view text, const std::filesystem::path& path);

}  // namespace rubble::baking
