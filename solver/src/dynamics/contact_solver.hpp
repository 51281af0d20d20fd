// Moves the awake bodies through one step, in substeps, under their contacts.
#pragma once

#include <vector>

#include "dynamics/bracing.hpp"
#include "dynamics/contact_kernels.hpp"
#include "dynamics/phases.hpp"
#include "dynamics/step_context.hpp"

namespace rubble::dynamics {

class ContactSolver {
 public:
  void solve(const ContactGraph& graph, std::span<const Contact> contacts,
             const Colliders& colliders, Pairs& pairs, Bodies& bodies, StepContext& context);

 private:
  enum class Job : uint8_t {
    Fly,
    Load,
    Prepare,
    Accelerate,
    WarmStart,
    PushEvenly,
    Push,
    Move,
    RelaxEvenly,
    Relax,
    Average,
    Bounce,
    Store,
    Unload
  };

  /// What acts on a solver body besides contacts.
  struct Drive {
    Vec3 kick, angular_kick;  // From gravity and fields, in each substep.
    Vec3 free, angular_free;  // Its velocities in this substep, had there been no contacts.
  };

  void plan(const ContactGraph& graph, int substeps, bool bouncy);
  void load(const ContactGraph& graph, const Bodies& bodies, float substep, Range slots);
  void accelerate(Range slots);
  void move(float substep, Range slots);
  void average(const ContactGraph& graph, Range shared);
  void unload(const ContactGraph& graph, Bodies& bodies, Range slots) const;

  std::vector<SolverBody> solver_bodies_;
  std::vector<Drive> drives_;
  std::vector<Vec3> centers_;
  std::vector<Constraints> constraints_;
  Phases<Job> phases_;
  Bracing bracing_;
};

}  // namespace rubble::dynamics
