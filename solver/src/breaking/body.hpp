// What a wave needs to know of the bodies that meet in it.
#pragma once

#include <rubble/math.hpp>

#include "breaking/lattice.hpp"
#include "collision/geometry.hpp"
#include "solver/rotation.hpp"

namespace rubble::breaking {

/// An ordinary body, or a cluster, which has pieces.
struct Body {
  Transform pose;  ///< From its own frame, which for a cluster is the collection's, to the world.
  Twist velocity;  ///< Of its centre of mass, in the world.
  float mass = 0;  ///< Zero if nothing moves it: it is static, kinematic or anchored.

  // In its own frame.
  Vec3 center;
  Mat3 inertia;
  Bounds bounds;
  float slack = 0;     ///< How deep it goes into a piece before it touches; m.
  float friction = 0;  ///< Unless it is a cluster, whose pieces each have their own.

  Cluster cluster;
  /// All of a collection's, each in its piece's frame, or the parts of an ordinary body's shape.
  std::span<const collision::Geometry> hulls;

  bool is_cluster() const { return cluster.network != nullptr; }
  bool can_break() const { return cluster.pieces.size() > 1 && cluster.network->can_break(); }
  /// Whether it is an ordinary body, and just one geometry of this kind.
  bool is(collision::Geometry::Kind kind) const {
    return !is_cluster() && hulls.size() == 1 && hulls[0].kind == kind;
  }
  /// Of its centre of mass, after coasting for `time`.
  Vec3 center_at(float time) const { return pose * center + velocity.linear * time; }
  Transform pose_at(float time) const;
};

/// The rotation by the vector `turn`, to first order.
inline Quat small_rotation(Vec3 turn) {
  return normalized(Quat{turn.x / 2, turn.y / 2, turn.z / 2, 1});
}

inline Transform Body::pose_at(float time) const {
  if (time == 0) return pose;
  const Quat rotation = normalized(rotation_by(velocity.angular * time) * pose.rotation);
  return {center_at(time) - rotation * center, rotation};
}

}  // namespace rubble::breaking
