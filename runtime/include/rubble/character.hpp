// Bones that push and break things, and that can fall as a ragdoll.
#pragma once

#include <memory>
#include <rubble/result.hpp>
#include <rubble/skeleton.hpp>
#include <rubble/world.hpp>
#include <span>
#include <vector>

namespace rubble {

struct CharacterOptions {
  // Of the skeleton's frame. The bones begin at rest.
  Vec3 position{};
  Quat rotation{};
  Material material{.density = 1000, .friction = 0.8f, .rolling_resistance = 0.1f};
  Damping damping{.angular = 1};  ///< Of a ragdoll's parts.
  Filter filter{};
  bool contact_events = false;  ///< Whether its contacts appear in Events::contacts.
};

/// A body for each bone that has a collider: kinematic at first, and dynamic in a ragdoll.
///
/// It is a plain value that names bodies in one world, which every call must be given. Copy it with
/// World::snapshot(), and put the copy back with World::restore(). Its bodies stay until remove().
class Character {
 public:
  static Result<Character> create(World& world, const Skeleton& skeleton,
                                  const CharacterOptions& options = {});

  // `frame` is from the skeleton's frame to the world, and `bones` are from each bone's frame to
  // the skeleton's, as pose_of() gives them.
  /// Has the bones travel there during the next step. A ragdoll takes no notice.
  Result<void> set_target(World& world, const Transform& frame, std::span<const Transform> bones);
  /// Puts the bones there at once and still, meeting nothing on the way. It ends a ragdoll.
  Result<void> set_pose(World& world, const Transform& frame, std::span<const Transform> bones);
  /// Lets the bones fall, with the velocities that they had in the last step.
  Result<void> start_ragdoll(World& world);
  /// Takes whatever is left of it out of the world.
  void remove(World& world);

  bool is_ragdoll() const { return ragdoll_; }
  /// For each bone, its body, or the default handle if it has no collider. The handles change when
  /// a ragdoll starts or ends.
  std::span<const BodyId> bodies() const { return bodies_; }
  /// From each bone's frame to the world. It fails once a body has left the world.
  Result<std::vector<Transform>> bone_transforms(const World& world) const;

 private:
  struct Rig;
  Character() = default;
  Result<void> check(const Transform& frame, std::span<const Transform> bones) const;
  Result<std::vector<BodyState>> states(const World& world) const;
  Result<void> replace_bodies(World& world, Motion motion, std::span<const BodyState> states);

  std::shared_ptr<const Rig> rig_;
  std::vector<BodyId> bodies_;
  std::vector<Transform> pose_;  // As last given. It places the bones that have no body.
  bool ragdoll_ = false;
};

}  // namespace rubble
