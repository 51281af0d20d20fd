// The simulation: rigid bodies, destructibles, joints and fields.
#pragma once

#include <cstdint>
#include <memory>
#include <rubble/body.hpp>
#include <rubble/collection.hpp>
#include <rubble/destructible.hpp>
#include <rubble/events.hpp>
#include <rubble/field.hpp>
#include <rubble/handles.hpp>
#include <rubble/joint.hpp>
#include <rubble/materials.hpp>
#include <rubble/query.hpp>
#include <rubble/result.hpp>
#include <rubble/world_options.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace rubble {

class Snapshot;  // In <rubble/snapshot.hpp>.

/// What the last step cost.
struct StepStats {
  struct Stage {
    std::string_view name;
    double ms = 0;
  };
  std::vector<Stage> stages;  ///< In the order in which they ran.
  uint32_t awake_bodies = 0;  ///< A cluster counts as one.
  uint32_t pairs = 0;         ///< Of shapes near enough to be tracked.
  uint32_t contacts = 0;      ///< Pairs that were solved.
  uint32_t waves = 0;
};

/// Use a world from one thread at a time. A call that returns an error changes nothing.
class World {
 public:
  explicit World(const WorldOptions& options = {});
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  const WorldOptions& options() const;
  /// `simd` and `broad_phase` stay as they were. New gravity, or an end to sleep, wakes everything.
  Result<void> set_options(const WorldOptions& options);

  Result<BodyId> add_body(const BodyOptions& options);
  Result<DestructibleId> add_destructible(const Collection& collection,
                                          const DestructibleOptions& options = {});
  /// Adds one that has already moved or broken. `state` takes the place of the options' pose and
  /// velocities. It brings its own anchors: fields that are already acting add none.
  Result<DestructibleId> add_destructible(const Collection& collection,
                                          const DestructibleOptions& options,
                                          const DestructibleState& state);
  Result<FieldId> add_field(const Field& field);
  Result<JointId> add_joint(const JointOptions& options);

  Result<void> remove(BodyId body);
  Result<void> remove(DestructibleId destructible);
  Result<void> remove(FieldId field);
  Result<void> remove(JointId joint);

  /// Has a kinematic body travel to `target` during the next step, and then stop. On the way it
  /// pushes, carries and breaks what it meets.
  Result<void> set_target(BodyId body, const Transform& target);
  /// Puts a body somewhere at once, meeting nothing on the way. A piece takes its cluster along.
  Result<void> set_pose(BodyOrPiece what, const Transform& pose);
  /// Moves a field's frame.
  Result<void> set_pose(FieldId field, const Transform& pose);
  /// Of the own frame of a body that is not static, or of a piece whose cluster is not fixed.
  Result<void> set_velocity(BodyOrPiece what, Vec3 velocity, Vec3 angular_velocity = {});
  /// N·s, at a point in the world. It moves a piece's whole cluster, and breaks nothing.
  Result<void> apply_impulse(BodyOrPiece what, Vec3 impulse, Vec3 point);
  Result<void> set_filter(BodyId body, const Filter& filter);
  Result<void> set_filter(DestructibleId destructible, const Filter& filter);
  Result<void> set_motor(JointId joint, const Motor& motor);
  /// Harms bonds at the start of the next step, whose events list the breaks.
  Result<void> damage(const Damage& damage);
  // These two act at once, whatever the strength, and pass over what is already broken or gone.
  // The next step's events list what they did.
  Result<void> break_bonds(DestructibleId destructible, std::span<const uint32_t> bonds,
                           BreakCause cause = BreakCause::Damage);
  Result<void> remove_pieces(DestructibleId destructible, std::span<const uint32_t> pieces);
  /// Holds pieces still at once, or frees them from every anchor, a field's too.
  Result<void> set_anchored(DestructibleId destructible, std::span<const uint32_t> pieces,
                            bool anchored);
  /// Makes this point the origin, by subtracting it from every position. Nothing wakes.
  Result<void> shift_origin(Vec3 origin);

  /// Advances by `dt` seconds, from a microsecond to 10 s.
  Result<void> step(float dt);

  /// All that is in the world, between two steps. It shares the collections and shapes.
  Snapshot snapshot() const;
  /// Makes the world what the snapshot's was, with the same handles and options, but for the
  /// executor, `simd` and `broad_phase`. Handles from after the snapshot must be dropped.
  Result<void> restore(const Snapshot& snapshot);

  double time() const;
  const Events& events() const;
  const StepStats& stats() const;
  /// What the last step may have moved, shrunk or put to sleep, each once. It costs nothing for
  /// what lies still, and is valid until the world next changes.
  std::span<const BodyOrPiece> moved() const;
  /// The instruction set in use; never Best.
  Simd simd() const;
  /// Of every pose, velocity and bond: equal hashes mean equal simulations.
  uint64_t state_hash() const;

  Result<BodyState> body(BodyId body) const;
  Result<PieceState> piece(DestructibleId destructible, uint32_t piece) const;
  Result<BondState> bond(DestructibleId destructible, uint32_t bond) const;
  /// What to draw: the collection as scaled, with any pieces that cutting has added.
  Result<Collection> collection(DestructibleId destructible) const;
  Result<JointState> joint(JointId joint) const;

  // Queries see the world as it is now, and never change how it goes on. Their shapes are convex,
  // or compounds.
  /// Nearest first.
  Result<std::vector<Hit>> cast_ray(const Ray& ray, const QueryFilter& filter = {}) const;
  /// Moves a shape's frame along the ray, without turning it. Nearest first.
  Result<std::vector<Hit>> sweep(const Shape& shape, Quat rotation, const Ray& ray,
                                 const QueryFilter& filter = {}) const;
  /// In ascending order.
  Result<std::vector<BodyOrPiece>> overlap(const Shape& shape, const Transform& pose,
                                           const QueryFilter& filter = {}) const;

  // All are empty for a stale handle, and valid until the world next changes.
  /// For each piece, from its own frame to the world.
  std::span<const Transform> piece_transforms(DestructibleId destructible) const;
  /// For each piece: 1, or less while it shrinks about its centre, or 0 once it is removed.
  std::span<const float> piece_scales(DestructibleId destructible) const;
  /// For each bond, 1 if it is broken.
  std::span<const uint8_t> broken_bonds(DestructibleId destructible) const;

 private:
  friend class Tracker;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rubble
