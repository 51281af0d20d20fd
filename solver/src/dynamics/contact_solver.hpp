// Moves the awake bodies through one step, in substeps, under their contacts and joints.
#pragma once

#include <vector>

#include "dynamics/bracing.hpp"
#include "dynamics/contact_kernels.hpp"
#include "dynamics/phases.hpp"
#include "dynamics/step_context.hpp"

namespace rubble::dynamics {

class ContactSolver {
 public:
  void provide_for(size_t contacts) { provide(constraints_, contacts / kMaxLanes); }
  /// Comes before solve(), and needs no graph.
  void brace(const Bodies& bodies, std::span<const Contact> contacts, const Ties& ties, float dt);
  void solve(const ContactGraph& graph, std::span<const Contact> contacts,
             const Colliders& colliders, Pairs& pairs, Ties& ties, Bodies& bodies,
             StepContext& context);

  /// The part of its contacts' impulses, in the last solve, that moved the inertia that Bracing
  /// added to a body, and so is not real; N·s.
  Vec3 spent_on_bracing(uint32_t body, const Bodies& bodies) const;

  // Until these are called, no time is spent on any of the three.
  void expect_bouncing() { bouncing_ = true; }
  void expect_damping() { damping_ = true; }
  void expect_rolling() { rolling_ = true; }

  void transfer(auto& archive) {
    archive(bracing_, velocity_changes_, bouncing_, damping_, rolling_);
  }

 private:
  enum class Job : uint8_t {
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
    Unload,
    Damp,
    WarmStartRolling,
    ResistRolling,
    LoadJoints,
    BeginJoints,
    PushJoints,
    MoveJoints,
    RelaxJoints,
    UnloadJoints
  };

  /// A job's items are groups of the graph, or else its own: bodies, slots, batches or linkages.
  struct Task {
    Job job;
    bool by_group = false;
  };
  /// One pass leaves a sudden load lopsided, and friction would turn that into a kick sideways.
  static constexpr int kLandingPasses = 6;
  using Jobs = std::initializer_list<Job>;
  enum class Way : uint8_t { Inward, Outward };  ///< Regions are the innermost.

  /// What acts on a solver body besides contacts. Joints and damping act on `free` too.
  struct Drive {
    Vec3 kick, angular_kick;  // From gravity and fields, in each substep.
    Vec3 free, angular_free;  // Its velocities in this substep, had there been no contacts.
  };

  struct AwakeLinkage {
    joints::Linkage* linkage;
    bool touched;  // It has contacts.
  };

  /// A contact sees only its own two bodies, so a blow would bounce off a light one that joints
  /// hold fast. Such a link is made much heavier than what strikes it.
  void brace_struck_links(std::span<const Contact> contacts, const SolverData& data, Ties& ties,
                          const Bodies& bodies);
  void list_linkages(const ContactGraph& graph, Ties& ties, const Bodies& bodies);
  void run_joints(Job job, const ContactGraph& graph, Bodies& bodies, const SolverData& data,
                  Range linkages);
  void damp(const ContactGraph& graph, const Bodies& bodies, float substep, Range slots);
  void plan(const ContactGraph& graph, uint32_t awake, int substeps);
  /// Adds a pass over all the contacts, in which each group has the jobs done in turn.
  void plan_pass(const ContactGraph& graph, Way way, Jobs jobs);
  bool is_needed(Job job, const ContactGraph& graph) const;
  void load(const ContactGraph& graph, const Bodies& bodies, float substep, Range awake);
  /// For changes that are not the contacts', and so are no part of their warm start.
  void set_velocities(uint32_t slot, Vec3 velocity, Vec3 spin);
  void accelerate(Range slots);
  void move(float substep, Range slots);
  void average(const ContactGraph& graph, Range shared);
  void unload(const ContactGraph& graph, Bodies& bodies, float dt, Range awake);

  std::vector<SolverBody> solver_bodies_;
  std::vector<Drive> drives_;
  std::vector<AwakeLinkage> linkages_;
  std::vector<joints::Linkage*> linkage_of_;  // For each body.
  std::vector<Vec3> centers_;
  std::vector<Vec3> velocity_changes_;  // For each body, over the last step that solved it.
  Block<Constraints> constraints_;
  Phases<Task> phases_;
  Bracing bracing_;
  bool bouncing_ = false, damping_ = false, rolling_ = false;
};

}  // namespace rubble::dynamics
