// The joints that users hold, and which bodies they join at the moment.
#pragma once

#include <rubble/events.hpp>
#include <rubble/joint.hpp>

#include "directory.hpp"

namespace rubble::joints {

class Joints {
 public:
  Joints(dynamics::Dynamics&, const Directory&, Events&) {}

  // Each checks what it is given.
  Result<JointId> add(const JointOptions&) { return Error{"there are no joints"}; }
  Result<void> remove(JointId) { return stale("joint"); }
  Result<void> set_motor(JointId, const Motor&) { return stale("joint"); }
  Result<JointState> state(JointId) const { return stale("joint"); }

  /// After bodies were removed or clusters split: finds each joint's bodies again, and drops those
  /// that have lost one.
  void follow() {}
  /// After the solve: breaks the joints that bore too much.
  void publish() {}
  void shift_origin(Vec3) {}
};

}  // namespace rubble::joints
