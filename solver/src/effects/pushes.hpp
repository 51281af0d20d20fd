// The effects that move things.
#pragma once

#include <vector>

#include "effects/reach.hpp"

namespace rubble::effects {

/// What one field does to one piece throughout a step, about its centre of mass and in the world.
struct PieceLoad {
  uint32_t piece = 0;
  Vec3 force;   ///< N
  Vec3 torque;  ///< N·m
};

/// Adds to a body's momentum and, about its centre of mass, to its angular momentum, and wakes it.
void kick(dynamics::Dynamics& dynamics, uint32_t body, Vec3 impulse, Vec3 angular_impulse);

class Pushes {
 public:
  Pushes(dynamics::Dynamics& dynamics, const clusters::Destructibles& destructibles, Reach& reach)
      : dynamics_(dynamics), destructibles_(destructibles), reach_(reach) {}

  // For a force, an acceleration, a torque or a drag.
  /// Before gravity is applied: wakes what it is new to, and appends the clusters with bonds on
  /// which its loads may have changed.
  void prepare(const Moment& moment, std::vector<uint32_t>& reloaded);
  /// Appends its loads on a cluster's pieces.
  void list_loads(const Moment& moment, uint32_t body, std::vector<PieceLoad>& loads);
  /// After gravity: adds to the accelerations of awake bodies. A drag comes after the others.
  void accelerate(const Moment& moment);

  void give_impulse(const Moment& moment);
  /// For a linear or an angular velocity, before gravity is applied.
  void set_velocity(const Moment& moment);
  /// After all else: keeps gravity and other fields from changing that velocity in the step.
  void hold_velocity(const Moment& moment);

 private:
  /// On one piece, or about a body's centre of mass.
  struct Wrench {
    Vec3 force, torque;
    friend bool operator==(const Wrench&, const Wrench&) = default;
  };

  /// Samples the field's values at the pieces of these bodies.
  std::span<const Reach::Group> sample(const Moment& moment, std::span<const uint32_t> bodies);
  /// With `stepped`, a drag allows for the body's other accelerations over the step.
  Wrench wrench_on(const Moment& moment, const Reach::Group& group, uint32_t item,
                   bool stepped) const;
  Wrench drag_on(const Moment& moment, uint32_t body, uint32_t item, bool stepped) const;
  Wrench total_on(const Moment& moment, const Reach::Group& group) const;

  dynamics::Dynamics& dynamics_;
  const clusters::Destructibles& destructibles_;
  Reach& reach_;
  std::vector<Vec3> vectors_;  // For each item.
  std::vector<float> rates_;
};

}  // namespace rubble::effects
