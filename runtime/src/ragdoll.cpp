#include "ragdoll.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "solver/rotation.hpp"

namespace rubble::rigging {
namespace {

/// The part of a rotation that is about a unit axis.
Quat twist_of(Quat rotation, Vec3 axis) {
  const Vec3 along = axis * dot(axis, {rotation.x, rotation.y, rotation.z});
  const Quat twist{along.x, along.y, along.z, rotation.w};
  return is_rotation(twist) ? normalized(twist) : Quat{};
}

}  // namespace

Result<void> join(World& world, BodyId holder, BodyId body, const Bone& bone, Quat rest) {
  const BodyState now = *world.body(body);
  const Vec3 axis = normalized(bone.axis);
  const Quat at_rest = world.body(holder)->rotation * rest;
  const Quat bend = inverse(at_rest) * now.rotation, twist = twist_of(bend, axis);
  const float angle = dot(turn_of(twist), axis);
  const Limit limit{std::min(bone.min_twist, angle), std::max(bone.max_twist, angle)};

  // A joint counts from the pose in which it is made. A hinge keeps any lean that it has now.
  const bool is_hinge = bone.swing == 0;
  const Quat zero = is_hinge ? now.rotation * inverse(twist) : at_rest;
  JointOptions joint{
      .type = HingeJoint{zero * axis, limit}, .a = holder, .b = body, .anchor = now.position};
  if (!is_hinge)
    joint.type =
        BallJoint{zero * axis, std::max(bone.swing, length(turn_of(bend * inverse(twist)))), limit};
  if (auto placed = world.set_pose(body, {now.position, zero}); !placed) return placed;
  if (auto added = world.add_joint(joint); !added) return added.error();
  return world.set_pose(body, {now.position, now.rotation});
}

Result<void> excuse(World& world, BodyId a, BodyId b) {
  // A rope of endless length holds nothing, and joined bodies do not collide.
  const auto added = world.add_joint({.type = DistanceJoint{world.body(b)->position, Limit{}},
                                      .a = a,
                                      .b = b,
                                      .anchor = world.body(a)->position});
  if (!added) return added.error();
  return {};
}

}  // namespace rubble::rigging
