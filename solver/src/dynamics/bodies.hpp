// Rigid bodies, and the colliders that give them shape.
#pragma once

#include <cstdint>
#include <rubble/body.hpp>
#include <span>
#include <vector>

#include "collision/aabb_tree.hpp"
#include "collision/prober.hpp"
#include "core/limits.hpp"

namespace rubble::dynamics {

inline constexpr uint32_t kNone = ~0u;
/// For sweeps over the awake bodies.
inline constexpr size_t kBodiesPerRun = 128;

/// The colliders of one body.
struct ColliderSet {
  std::vector<uint32_t> colliders;
  /// Of all that it could have, in its frame: id `i` is collider `first_collider + i`. It may be
  /// null if there is only one.
  const collision::AabbTree* hierarchy = nullptr;
  uint32_t first_collider = 0;
};

/// What a body was asked to be. A cluster's parts inherit it.
struct Traits {
  Filter filter{};
  Damping damping{};
  bool contact_events = false;
  bool sensor = false;
  bool breakable = false;  ///< It is a cluster.
};

inline bool admit_each_other(const Filter& a, const Filter& b) {
  return (a.layers & b.collides_with) && (b.layers & a.collides_with);
}

/// A structure of arrays, indexed by slots that stay put for as long as a body lives.
struct Bodies {
  std::vector<Vec3> position;  ///< Of the centre of mass, as are velocity and acceleration.
  std::vector<Vec3> residue;   ///< Travel that was too small for `position` to hold.
  std::vector<Quat> rotation;
  std::vector<Vec3> velocity, angular_velocity;
  std::vector<Vec3> acceleration, angular_acceleration;  ///< From gravity and fields.
  std::vector<Motion> motion;
  std::vector<float> inverse_mass;    ///< Zero unless dynamic.
  std::vector<Mat3> inverse_inertia;  ///< In the body's frame.
  std::vector<Vec3> local_center;     ///< The centre of mass, in the body's frame.
  std::vector<float> turning_radius;  ///< How far a turn of one radian can move its surface.
  std::vector<float> grain;     ///< The radius of its typical collider, which scales tolerances.
  std::vector<float> thinnest;  ///< The least inner radius of its colliders.
  std::vector<ColliderSet> compound;
  std::vector<uint32_t> sole_collider;  ///< kNone unless it has exactly one.
  std::vector<Traits> traits;
  std::vector<uint32_t> awake_slot;  ///< Its place in `awake`, or kNone.
  std::vector<uint32_t> generation;  ///< Odd while the slot is in use.

  std::vector<uint32_t> awake;  ///< The bodies that move.

  size_t slot_count() const { return position.size(); }
  bool exists(uint32_t body) const { return generation[body] % 2 == 1; }
  bool is_awake(uint32_t body) const { return awake_slot[body] != kNone; }
  bool is_dynamic(uint32_t body) const { return motion[body] == Motion::Dynamic; }
  bool is_asleep(uint32_t body) const { return is_dynamic(body) && !is_awake(body); }

  /// Its ColliderSet's list, which is quicker to reach this way.
  std::span<const uint32_t> colliders_of(uint32_t body) const {
    if (sole_collider[body] != kNone) return {&sole_collider[body], 1};
    return compound[body].colliders;
  }

  /// From the body's frame to the world.
  Transform frame(uint32_t body) const {
    return {position[body] - rotation[body] * local_center[body], rotation[body]};
  }
  /// Of the point at `offset` in the body's frame.
  Transform pose_of(uint32_t body, Vec3 offset) const {
    return {position[body] + rotation[body] * (offset - local_center[body]), rotation[body]};
  }
  /// Around the body however it is turned, and quick to find.
  Bounds rough_bounds(uint32_t body) const {
    // The turning radius leaves out spheres; none is larger than all the colliders' radii together.
    const float radius =
        turning_radius[body] + float(compound[body].colliders.size()) * grain[body];
    return Bounds{position[body], position[body]}.grown(std::min(radius, 4 * kLargest));
  }
  Vec3 velocity_at(uint32_t body, Vec3 point) const {
    return velocity[body] + cross(angular_velocity[body], point - position[body]);
  }
  Mat3 world_inverse_inertia(uint32_t body) const {
    const Mat3 turn = to_matrix(rotation[body]);
    return turn * inverse_inertia[body] * transposed(turn);
  }
  /// No point of the surface moves faster.
  float top_speed(uint32_t body) const {
    return length(velocity[body]) + length(angular_velocity[body]) * turning_radius[body];
  }

  /// Far from the origin, plain addition would round slow motion away.
  void advance(uint32_t body, Vec3 shift) {
    const Vec3 from = position[body], owed = shift + residue[body];
    position[body] = from + owed;
    residue[body] = owed - (position[body] - from);
  }

  /// A static body at the origin, with no colliders.
  uint32_t add();
  void remove(uint32_t body);
  void set_awake(uint32_t body, bool is_awake);
  /// For a new world: as Slots::prepare().
  void prepare(std::span<const uint32_t> generations, std::span<const uint32_t> first);

  void transfer(auto& archive) {
    archive(position, residue, rotation, velocity, angular_velocity, acceleration,
            angular_acceleration, motion, inverse_mass, inverse_inertia, local_center,
            turning_radius, grain, thinnest, compound, sole_collider, traits, awake_slot,
            generation, awake, free_);
  }

 private:
  std::vector<uint32_t> free_;
};

/// Where a collider is and how it moves. Kernels read it as four quads.
struct alignas(64) ColliderState {
  Vec3 position;
  float turning_radius = 0;
  Quat rotation;
  Vec3 velocity;          ///< As it would be at the end of the step, were there no contacts.
  uint32_t body = kNone;  ///< kNone while it is buried in a cluster, or gone.
  Vec3 angular_velocity;
  float inner_radius = 0;

  friend bool operator==(const ColliderState&, const ColliderState&) = default;
};

struct Collider {
  const collision::Geometry* geometry = nullptr;
  Vec3 offset;  ///< Of the geometry's origin, in the body's frame.
  float friction = 0, restitution = 0, rolling_resistance = 0;
  uint32_t tag = 0;                          ///< Of its material.
  uint32_t destructible = kNone, piece = 0;  ///< If it is part of one.
  uint32_t slot = 0;                         ///< Its place in its body's ColliderSet.

  /// For a geometry described in a frame whose origin is at `origin` in the body's.
  static Collider of(const collision::Geometry& geometry, Vec3 origin, const Material& material) {
    return {&geometry,
            origin + geometry.center,
            material.friction,
            material.restitution,
            material.rolling_resistance,
            material.tag};
  }
};

struct Colliders {
  std::vector<Collider> info;
  std::vector<ColliderState> state;
  std::vector<Bounds> bounds;  ///< Where it stays until the broad phase next looks at its body.

  /// Where it was at the broad phase's last update: in a step, where that began.
  collision::Placed placed(uint32_t collider) const {
    return {*info[collider].geometry, {state[collider].position, state[collider].rotation}};
  }

  /// Consecutive slots.
  Range allocate(uint32_t count);
  /// The slots are not used again until recycle(), because pairs may still name them.
  void release(Range slots) { released_.push_back(slots); }
  void recycle();

  void transfer(auto& archive) { archive(info, state, bounds, released_, free_); }

 private:
  std::vector<Range> released_, free_;
};

/// Within this distance two shapes count as touching. It follows their size, so that chips neither
/// sink nor pay for a boulder's margin.
inline float contact_margin(float radius) { return std::min(0.025f * radius, 0.01f); }

/// The furthest that turning from `a` to `b` moves a point at unit distance.
inline float turn_distance(Quat a, Quat b) {
  const Quat turn = inverse(a) * b;
  return 2 * length(Vec3{turn.x, turn.y, turn.z});
}

}  // namespace rubble::dynamics
