// The joints that users hold, and which bodies they join at the moment.
#pragma once

#include <map>
#include <rubble/events.hpp>
#include <rubble/joint.hpp>

#include "directory.hpp"
#include "joints/joint.hpp"
#include "slots.hpp"
#include "snapshot/forward.hpp"

namespace rubble::joints {

class Joints {
 public:
  Joints(dynamics::Dynamics& dynamics, const Directory& directory, Events& events)
      : dynamics_(dynamics), directory_(directory), events_(events) {}

  // Each checks what it is given.
  Result<JointId> add(const JointOptions& options);
  Result<void> remove(JointId id);
  Result<void> set_motor(JointId id, const Motor& motor);
  Result<JointState> state(JointId id) const;
  const Slots<JointId, Joint>& all() const { return all_; }

  /// After bodies were removed or clusters split: finds each joint's bodies again, and drops those
  /// that have lost one.
  void follow();
  /// Moves the ends that were on pieces cut in this step to the nearest new pieces, and follows.
  void follow_cuts(const clusters::Destructibles& destructibles);
  /// After the solve: breaks the joints that bore too much.
  void publish();
  void shift_origin(Vec3 origin);

  void transfer(auto& archive) {
    archive(all_, fragments_, changed_);
    if (changed_) return;  // The linkages may name joints that are gone, and will be made afresh.
    archive.each(dynamics_.ties.linkages, [&](Linkage& linkage) {
      linkage.transfer(archive, [&](Joint*& joint) {
        uint32_t index = joint ? joint->index : 0;
        archive(index);
        joint = &all_[index];
      });
    });
  }
  void list(snapshot::Inventory& inventory) const;
  Result<void> resume(const snapshot::Inventory& inventory);

 private:
  /// False if it has lost one.
  bool find_bodies(Joint& joint) const;
  End end_of(const Joint& joint, int side) const;
  void wake(const Joint& joint);
  void drop(JointId id);
  void tie();
  /// What one end of a joint stands for, when the two ends do not collide.
  std::vector<dynamics::Ties::Thing> things_at(JointId id, int side) const;

  dynamics::Dynamics& dynamics_;
  const Directory& directory_;
  Events& events_;
  Slots<JointId, Joint> all_;
  /// For each end of a joint whose piece has been cut: all that there is of that piece now.
  std::map<std::pair<JointId, int>, std::vector<uint32_t>> fragments_;
  bool changed_ = false;  // The solver's linkages are out of date.
};

}  // namespace rubble::joints
