// What a program does to bodies between steps.
#pragma once

#include <map>
#include <vector>

#include "directory.hpp"

namespace rubble {

/// Each call checks what it is given. They are described in World.
class Controls {
 public:
  Controls(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles,
           const Directory& directory)
      : dynamics_(dynamics), destructibles_(destructibles), directory_(directory) {}

  Result<void> set_target(BodyId id, const Transform& target);
  Result<void> set_pose(BodyOrPiece what, const Transform& pose);
  Result<void> set_velocity(BodyOrPiece what, Vec3 velocity, Vec3 angular_velocity);
  Result<void> apply_impulse(BodyOrPiece what, Vec3 impulse, Vec3 point);
  Result<void> set_filter(BodyId id, const Filter& filter);
  Result<void> set_filter(DestructibleId id, const Filter& filter);
  void shift_origin(Vec3 origin);

  /// Before a step: sets off each body that has a target, and stops those that no longer have one.
  void depart();
  /// After the solve: puts each exactly on its target, so that rounding does not add up.
  void arrive();

  void transfer(auto& archive) { archive(journeys_); }
  void list(snapshot::Inventory& inventory) const;
  Result<void> resume(const snapshot::Inventory& inventory);

 private:
  struct Journey {
    Transform target;
    bool over = false;
  };

  /// Of the own frame of a body or piece that exists, in its body's frame.
  Vec3 origin_of(BodyOrPiece what) const;
  /// Of the centre of mass.
  void set_motion(uint32_t body, Vec3 velocity, Vec3 angular_velocity);
  void refilter(uint32_t body, const Filter& filter);
  void place(uint32_t body, const Transform& pose);

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  const Directory& directory_;
  std::map<BodyId, Journey> journeys_;
  std::vector<uint32_t> near_;
};

}  // namespace rubble
