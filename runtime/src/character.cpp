#include <algorithm>
#include <rubble/character.hpp>

#include "core/limits.hpp"
#include "ragdoll.hpp"

namespace rubble {
namespace {

constexpr int32_t kNone = -1;

Transform with_unit_rotation(const Transform& pose) {
  return {pose.position, normalized(pose.rotation)};
}

void remove_all(World& world, std::span<const BodyId> bodies) {
  for (const BodyId body : bodies)
    if (body) world.remove(body);
}

/// For each bone, the nearest above it that has a collider. With none there, it is the first in its
/// tree that has one, unless that is the bone itself.
std::vector<int32_t> holders_of(std::span<const Bone> bones) {
  const int32_t count = int32_t(bones.size());
  std::vector<int32_t> holders(count, kNone), roots(count), firsts(count, kNone);
  for (int32_t bone = 0; bone < count; ++bone) {
    const int32_t parent = bones[bone].parent;
    roots[bone] = parent == kNone ? bone : roots[parent];
    if (parent != kNone)
      holders[bone] = bones[parent].collider.parts.empty() ? holders[parent] : parent;
    if (firsts[roots[bone]] == kNone && !bones[bone].collider.parts.empty())
      firsts[roots[bone]] = bone;
  }
  for (int32_t bone = 0; bone < count; ++bone)
    if (holders[bone] == kNone && firsts[roots[bone]] != bone) holders[bone] = firsts[roots[bone]];
  return holders;
}

}  // namespace

struct Character::Rig {
  std::vector<Bone> bones;
  std::vector<Transform> rest;
  std::vector<int32_t> holders;
  int32_t first = 0;  // With a collider.
  CharacterOptions options;

  /// Parts that overlap now could not get clear of each other without a fight, and so never meet.
  Result<void> join(World& world, std::span<const BodyId> bodies) const {
    for (size_t bone = 0; bone < bones.size(); ++bone) {
      const int32_t holder = holders[bone];
      if (!bodies[bone] || holder == kNone) continue;
      const Quat turn = inverse(rest[holder].rotation) * rest[bone].rotation;
      auto joined = rigging::join(world, bodies[holder], bodies[bone], bones[bone], turn);
      if (!joined) return joined;
    }
    for (size_t bone = 0; bone < bones.size(); ++bone) {
      if (!bodies[bone]) continue;
      const BodyState state = *world.body(bodies[bone]);
      const auto met = world.overlap(bones[bone].collider, {state.position, state.rotation});
      if (!met) return met.error();
      for (int32_t other = 0; other < int32_t(bone); ++other)
        if (other != holders[bone] && std::ranges::binary_search(*met, BodyOrPiece(bodies[other])))
          if (auto done = rigging::excuse(world, bodies[other], bodies[bone]); !done) return done;
    }
    return {};
  }
};

Result<Character> Character::create(World& world, const Skeleton& skeleton,
                                    const CharacterOptions& options) {
  if (auto valid = validate(skeleton); !valid) return valid.error();
  const auto rest = pose_of(skeleton);
  if (!rest) return rest.error();
  const std::vector<Bone>& bones = skeleton.bones;
  const auto first =
      std::ranges::find_if(bones, [](const Bone& bone) { return !bone.collider.parts.empty(); });
  if (first == bones.end()) return Error{"a character needs a bone that has a collider"};

  Character character;
  character.rig_ = std::make_shared<const Rig>(
      Rig{bones, *rest, holders_of(bones), int32_t(first - bones.begin()), options});
  character.bodies_.resize(bones.size());
  if (auto placed = character.set_pose(world, {options.position, options.rotation}, *rest); !placed)
    return placed.error();
  return character;
}

Result<void> Character::check(const Transform& frame, std::span<const Transform> bones) const {
  if (!rig_) return Error{"the character has been removed"};
  if (bones.size() != bodies_.size())
    return Error{"there are " + std::to_string(bones.size()) + " transforms for " +
                 std::to_string(bodies_.size()) + " bones"};
  if (!in_range(frame.position) || !is_rotation(frame.rotation))
    return Error{"a character needs a position under 1e9, and a rotation that is not zero"};
  for (size_t bone = 0; bone < bones.size(); ++bone)
    if (!in_range(with_unit_rotation(frame) * bones[bone].position) ||
        !is_rotation(bones[bone].rotation))
      return Error{"bone " + std::to_string(bone) +
                   " needs a position under 1e9, and a rotation that is not zero"};
  return {};
}

Result<std::vector<BodyState>> Character::states(const World& world) const {
  if (!rig_) return Error{"the character has been removed"};
  std::vector<BodyState> states(bodies_.size());
  for (size_t bone = 0; bone < bodies_.size(); ++bone) {
    if (!bodies_[bone]) continue;
    const auto state = world.body(bodies_[bone]);
    if (!state) return Error{"the body of bone " + std::to_string(bone) + " has left the world"};
    states[bone] = *state;
  }
  return states;
}

Result<void> Character::replace_bodies(World& world, Motion motion,
                                       std::span<const BodyState> states) {
  const CharacterOptions& options = rig_->options;
  std::vector<BodyId> bodies(bodies_.size());
  const auto give_up = [&](const Error& error) {
    remove_all(world, bodies);
    return error;
  };
  for (size_t bone = 0; bone < bodies.size(); ++bone) {
    if (rig_->bones[bone].collider.parts.empty()) continue;
    // Queries must see it until it is joined.
    const auto body =
        world.add_body({.shape = rig_->bones[bone].collider,
                        .motion = motion,
                        .material = options.material,
                        .position = states[bone].position,
                        .rotation = states[bone].rotation,
                        .damping = motion == Motion::Dynamic ? options.damping : Damping{},
                        .filter = {options.filter.layers, options.filter.collides_with, kAllLayers},
                        .contact_events = options.contact_events});
    if (!body) return give_up(body.error());
    bodies[bone] = *body;
  }
  if (motion == Motion::Dynamic)
    if (auto joined = rig_->join(world, bodies); !joined) return give_up(joined.error());
  for (size_t bone = 0; bone < bodies.size(); ++bone) {
    if (!bodies[bone]) continue;
    world.set_filter(bodies[bone], options.filter);
    world.set_velocity(bodies[bone], states[bone].velocity, states[bone].angular_velocity);
  }
  remove_all(world, bodies_);
  bodies_ = std::move(bodies);
  ragdoll_ = motion == Motion::Dynamic;
  return {};
}

Result<void> Character::set_target(World& world, const Transform& frame,
                                   std::span<const Transform> bones) {
  if (auto valid = check(frame, bones); !valid || ragdoll_) return valid;
  if (auto whole = states(world); !whole) return whole.error();
  for (size_t bone = 0; bone < bones.size(); ++bone) {
    pose_[bone] = with_unit_rotation(bones[bone]);
    if (bodies_[bone]) world.set_target(bodies_[bone], with_unit_rotation(frame) * pose_[bone]);
  }
  return {};
}

Result<void> Character::set_pose(World& world, const Transform& frame,
                                 std::span<const Transform> bones) {
  if (auto valid = check(frame, bones); !valid) return valid;
  std::vector<Transform> pose(bones.size());
  std::vector<BodyState> placed(bones.size());
  for (size_t bone = 0; bone < bones.size(); ++bone) {
    pose[bone] = with_unit_rotation(bones[bone]);
    const Transform in_world = with_unit_rotation(frame) * pose[bone];
    placed[bone] = {.position = in_world.position, .rotation = in_world.rotation};
  }
  if (ragdoll_ || !bodies_[rig_->first] || !states(world)) {
    if (auto made = replace_bodies(world, Motion::Kinematic, placed); !made) return made;
  } else {
    for (size_t bone = 0; bone < bones.size(); ++bone) {
      if (!bodies_[bone]) continue;
      world.set_pose(bodies_[bone], {placed[bone].position, placed[bone].rotation});
      world.set_velocity(bodies_[bone], {});  // This also drops its target.
    }
  }
  pose_ = std::move(pose);
  return {};
}

Result<void> Character::start_ragdoll(World& world) {
  if (ragdoll_) return {};
  const auto now = states(world);
  if (!now) return now.error();
  return replace_bodies(world, Motion::Dynamic, *now);
}

void Character::remove(World& world) {
  remove_all(world, bodies_);
  *this = Character();
}

Result<std::vector<Transform>> Character::bone_transforms(const World& world) const {
  const auto now = states(world);
  if (!now) return now.error();
  std::vector<Transform> transforms(bodies_.size());
  for (size_t bone = 0; bone < bodies_.size(); ++bone) {
    const int32_t holder = rig_->holders[bone];
    const size_t carrier = bodies_[bone] ? bone : size_t(holder == kNone ? rig_->first : holder);
    transforms[bone] = {(*now)[carrier].position, (*now)[carrier].rotation};
    if (carrier != bone)
      transforms[bone] = transforms[bone] * (inverse(pose_[carrier]) * pose_[bone]);
  }
  return transforms;
}

}  // namespace rubble
