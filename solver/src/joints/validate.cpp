#include "joints/validate.hpp"

#include <string>

#include "core/limits.hpp"

namespace rubble::joints {
namespace {

Result<void> check(Limit limit, const std::string& name) {
  if (!(limit.low <= limit.high))
    return Error{"a joint's " + name + " must have a low limit that is no more than its high one"};
  if (limit.low > kLargest || limit.high < -kLargest)
    return Error{"a joint's " + name + " must allow some value under 1e9"};
  return {};
}

Result<void> check(Vec3 axis, Limit limit, const std::string& name) {
  if (!in_range(axis) || axis == Vec3{})
    return Error{"a joint's axis must be finite, under 1e9 and not zero"};
  return check(limit, name);
}

Result<void> check(const FixedJoint&) { return {}; }
Result<void> check(const HingeJoint& hinge) { return check(hinge.axis, hinge.limits, "angle"); }
Result<void> check(const SliderJoint& slider) {
  return check(slider.axis, slider.limits, "travel");
}

Result<void> check(const BallJoint& ball) {
  if (!(ball.swing >= 0)) return Error{"a joint's swing must be zero or more"};
  return check(ball.axis, ball.twist, "twist");
}

Result<void> check(const DistanceJoint& distance) {
  if (!in_range(distance.other_anchor))
    return Error{"a joint's other anchor must be finite and under 1e9"};
  if (!distance.limits) return {};
  if (distance.limits->high < 0 ||
      (distance.limits->low < 0 && distance.limits->low != -kUnlimited))
    return Error{"a joint's length cannot be negative"};
  return check(*distance.limits, "length");
}

}  // namespace

Result<void> validate(const Motor& motor, const JointType& type) {
  if (!(std::abs(motor.speed) <= kLargest))
    return Error{"a motor's speed must be finite and under 1e9"};
  if (!(motor.max_force >= 0)) return Error{"a motor's force must be zero or more"};
  if (std::holds_alternative<FixedJoint>(type) && (motor.max_force > 0 || motor.speed != 0))
    return Error{"a fixed joint cannot have a motor"};
  const auto* distance = std::get_if<DistanceJoint>(&type);
  if (distance && motor.speed != 0 &&
      (!distance->limits || distance->limits->low == distance->limits->high))
    return Error{"a distance joint's motor needs limits that leave its length room to change"};
  return {};
}

Result<void> validate(const JointOptions& options) {
  if (!options.a && !options.b) return Error{"a joint needs a body or a piece at one end at least"};
  if (options.a == options.b) return Error{"a joint cannot join a thing to itself"};
  if (!in_range(options.anchor)) return Error{"a joint's anchor must be finite and under 1e9"};
  if (!(options.break_force > 0 && options.break_torque > 0))
    return Error{"a joint's breaking force and torque must be more than zero"};
  if (auto valid = std::visit([](const auto& type) { return check(type); }, options.type); !valid)
    return valid;
  return validate(options.motor, options.type);
}

}  // namespace rubble::joints
