#include "joints/joints.hpp"

#include "joints/validate.hpp"

namespace rubble::joints {
namespace {

using dynamics::kNone;
using dynamics::Ties;

Vec3 axis_of(const JointType& type) {
  if (const auto* ball = std::get_if<BallJoint>(&type)) return ball->axis;
  if (const auto* hinge = std::get_if<HingeJoint>(&type)) return hinge->axis;
  if (const auto* slider = std::get_if<SliderJoint>(&type)) return slider->axis;
  return {0, 1, 0};
}

Mount mount_on(uint32_t body, const Mount& in_world, const dynamics::Bodies& bodies) {
  if (body == kNone) return in_world;
  const Mat3d into = transposed(matrix_of(bodies.rotation[body]));
  return {into * (in_world.point - Vec3d(bodies.position[body])) + Vec3d(bodies.local_center[body]),
          into * in_world.axes};
}

bool is_running(const Motor& motor) { return motor.max_force > 0 && motor.speed != 0; }

}  // namespace

Result<JointId> Joints::add(const JointOptions& options) {
  if (auto valid = validate(options); !valid) return valid.error();
  for (const BodyOrPiece what : {options.a, options.b})
    if (auto found = directory_.find(what); what && !found) return found.error();

  Joint joint{.options = options};
  find_bodies(joint);
  Mount mount{Vec3d(options.anchor), axes_about(normalized(Vec3d(axis_of(options.type))))};
  joint.mounts[0] = mount_on(joint.bodies[0], mount, dynamics_.bodies);
  if (auto* distance = std::get_if<DistanceJoint>(&joint.options.type)) {
    mount.point = Vec3d(distance->other_anchor);
    const float present = length(distance->other_anchor - options.anchor);
    Limit limit = distance->limits.value_or(Limit{present, present});
    if (limit.low == 0) limit.low = -kUnlimited;  // A rope's ends may pass each other.
    distance->limits = limit;
  }
  joint.mounts[1] = mount_on(joint.bodies[1], mount, dynamics_.bodies);
  wake(joint);
  changed_ = true;
  const JointId id = all_.add(joint);
  all_[id.index].index = id.index;
  return id;
}

Result<void> Joints::remove(JointId id) {
  if (!all_.find(id)) return stale("joint");
  drop(id);
  return {};
}

Result<void> Joints::set_motor(JointId id, const Motor& motor) {
  Joint* joint = all_.find(id);
  if (!joint) return stale("joint");
  if (auto valid = validate(motor, joint->options.type); !valid) return valid;
  const Motor old = std::exchange(joint->options.motor, motor);
  changed_ |= (old.max_force > 0) != (motor.max_force > 0) || is_running(old) != is_running(motor);
  wake(*joint);
  return {};
}

Result<JointState> Joints::state(JointId id) const {
  const Joint* found = all_.find(id);
  if (!found) return stale("joint");
  Joint joint = *found;
  if (!find_bodies(joint)) return stale("joint");
  const Coordinate axial =
      axial_coordinate(joint, end_of(joint, 0), end_of(joint, 1), joint.position);
  double speed = 0;
  for (const int side : {0, 1}) {
    const uint32_t body = joint.bodies[side];
    if (body == kNone) continue;
    speed += dot(axial.linear, Vec3d(dynamics_.bodies.velocity[body])) * (side == 0 ? -1 : 1) +
             dot(axial.angular[side], Vec3d(dynamics_.bodies.angular_velocity[body]));
  }
  return JointState{float(axial.value), float(speed), Vec3(joint.force), Vec3(joint.torque)};
}

bool Joints::find_bodies(Joint& joint) const {
  bool whole = true;
  for (const int side : {0, 1}) {
    const BodyOrPiece what = side == 0 ? joint.options.a : joint.options.b;
    const uint32_t body = joint.bodies[side] = directory_.body_of(what);
    joint.dynamic[side] = body != kNone && dynamics_.bodies.is_dynamic(body);
    whole &= !what || body != kNone;
  }
  return whole;
}

End Joints::end_of(const Joint& joint, int side) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const uint32_t body = joint.bodies[side];
  if (body == kNone) return place(joint.mounts[side], {}, {}, Mat3d::identity());
  return place(joint.mounts[side], Vec3d(bodies.local_center[body]), Vec3d(bodies.position[body]),
               matrix_of(bodies.rotation[body]));
}

void Joints::wake(const Joint& joint) {
  for (const BodyOrPiece what : {joint.options.a, joint.options.b})
    dynamics_.rouse(directory_.body_of(what));
}

void Joints::drop(JointId id) {
  wake(*all_.find(id));
  all_.remove(id);
  for (const int side : {0, 1}) fragments_.erase({id, side});
  changed_ = true;
}

void Joints::follow() {
  all_.for_each([&](JointId id, Joint& joint) {
    const std::pair before(joint.bodies, joint.dynamic);
    if (!find_bodies(joint)) return drop(id);
    if (before == std::pair(joint.bodies, joint.dynamic)) return;
    changed_ = true;
    wake(joint);
  });
  if (std::exchange(changed_, false)) tie();
  dynamics_.wake_tied();
}

void Joints::tie() {
  Ties& ties = dynamics_.ties;
  ties.all.clear();
  ties.excuses.clear();
  std::vector<Joint*> joints;
  all_.for_each([&](JointId id, Joint& joint) {
    const JointOptions& options = joint.options;
    joints.push_back(&joint);
    if (joint.is_idle())
      joint.force = joint.torque = {};
    else
      ties.all.push_back({joint.bodies[0], joint.bodies[1], is_running(options.motor)});
    if (options.collide || !options.a || !options.b) return;
    for (const Ties::Thing& a : things_at(id, 0))
      for (const Ties::Thing& b : things_at(id, 1)) ties.excuses.emplace_back(std::minmax(a, b));
  });
  std::sort(ties.excuses.begin(), ties.excuses.end());
  ties.linkages = linkages_of(joints);
}

void Joints::publish() {
  all_.for_each([&](JointId id, const Joint& joint) {
    if (!joint.broken) return;
    events_.joint_breaks.push_back({id, Vec3(end_of(joint, 0).point)});
    drop(id);
  });
}

void Joints::shift_origin(Vec3 origin) {
  all_.for_each([&](JointId, Joint& joint) {
    if (!joint.options.a) joint.mounts[0].point -= Vec3d(origin);
    if (!joint.options.b) joint.mounts[1].point -= Vec3d(origin);
  });
}

}  // namespace rubble::joints
