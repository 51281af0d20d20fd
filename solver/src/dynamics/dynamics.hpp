// The rigid solver as a whole. It knows colliders and bodies, but not bonds or fields.
#pragma once

#include <span>
#include <vector>

#include "collection/mass.hpp"
#include "dynamics/broad_phase.hpp"
#include "dynamics/ccd.hpp"
#include "dynamics/contact_solver.hpp"
#include "dynamics/islands.hpp"
#include "dynamics/narrow_phase.hpp"

namespace rubble::dynamics {

class Dynamics {
 public:
  explicit Dynamics(const WorldOptions& options);

  Bodies bodies;
  Colliders colliders;
  Pairs pairs;
  Ties ties;
  /// From find_contacts() until settle(). Changing a body spoils them: see refresh_contacts().
  std::vector<Contact> contacts;
  StepContext context;

  // A body is made with bodies.add(), and changed only while it is not asleep. Give it colliders,
  // mass, a pose and velocities, and then commit() it.
  void attach(uint32_t collider, uint32_t body);
  /// Its pairs are forgotten, so that a chip does not start with the impulses that bore a wall.
  void detach(uint32_t collider);
  /// Keeps the body's frame where it is.
  void set_mass(uint32_t body, Motion motion, const MassProperties& mass, double density);
  void commit(uint32_t body);
  /// Gets memory for the contacts of the awake bodies, so that the next step need not wait for it.
  void provide_for_awake();
  /// Wakes what was resting on it.
  void remove(uint32_t body);

  /// Call before changing a body's pose or filter, which spoils what is known of its pairs; then
  /// commit() it. Wakes it and what rests on it.
  void uproot(uint32_t body);
  void set_options(const WorldOptions& options);
  /// Subtracts `origin` from every position.
  void shift_origin(Vec3 origin);

  /// Does nothing unless the body is asleep.
  void wake(uint32_t body);
  /// Wakes it, or starts its wait for sleep again. It may be kNone, and it may be mid-step.
  void rouse(uint32_t body);
  /// Wakes what is joined to something that moves.
  void wake_tied();
  /// Wakes whatever is near the collider, as it must before the collider stops supporting it.
  void wake_around(uint32_t collider);
  void lull(uint32_t body, float speed) { islands_.lull(body, speed); }
  /// A pair that stops being a ghost keeps the overlap that it has.
  void set_ghost(Contact& contact, bool ghost);
  Vec3 spent_on_bracing(uint32_t body) const { return solver_.spent_on_bracing(body, bodies); }
  const BroadPhase& broad_phase() const { return broad_phase_; }

  // The stages of a step, in order.
  void apply_gravity();
  void update_bounds() { broad_phase_.update(bodies, colliders, context); }
  void find_pairs();
  void find_contacts();
  void color_contacts();
  void solve() { solver_.solve(graph_, contacts, colliders, pairs, ties, bodies, context); }
  void stop_strays() { ccd_.run(bodies, colliders, pairs, ties, broad_phase_, context); }
  void settle();

  /// The bodies that moved in the last step and then fell asleep.
  std::span<const uint32_t> just_slept() const { return slept_; }

  /// Finds contacts again after bodies have changed in mid-step.
  void refresh_contacts();

  /// Joints see to the linkages, and the owners of bodies to their geometries.
  void transfer(auto& archive) {
    archive(bodies, colliders, pairs, ties.all, ties.excuses, contacts, context.dt,
            context.last_substep, broad_phase_, solver_, islands_, some_fell_asleep_, roused_,
            searches_, detached_, slept_);
  }

 private:
  void prune_pairs();
  void run_narrow_phase(std::span<const uint8_t> changed);
  /// Brings bounds, pairs and contacts up to date for the bodies that changed in mid-step.
  void follow_changes();
  /// Wakes the islands that awake bodies touch; true if there were any.
  bool wake_touched();

  Vec3 gravity_;
  bool sleep_;
  BroadPhase broad_phase_;
  NarrowPhase narrow_phase_;
  ContactGraph graph_;
  ContactSolver solver_;
  Ccd ccd_;
  Islands islands_;
  bool some_fell_asleep_ = false;  // Since the last pruning.
  bool roused_ = false;            // Since contacts were last found.
  uint32_t searches_ = 0;
  Sieve<uint32_t> sieve_;
  std::vector<uint8_t> detached_;  // For each collider, since the last pruning; may be shorter.
  std::vector<uint32_t> slept_, nearby_;
};

}  // namespace rubble::dynamics
