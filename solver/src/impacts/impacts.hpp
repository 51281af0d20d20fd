// The breaking stage of a step: finds the contacts that could break a cluster, and runs their
// waves.
#pragma once

#include <vector>

#include "clusters/destructibles.hpp"
#include "impacts/blow.hpp"
#include "impacts/echoes.hpp"
#include "impacts/ghosts.hpp"
#include "impacts/hits.hpp"
#include "impacts/presses.hpp"

namespace rubble::impacts {

class Impacts {
 public:
  Impacts(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles,
          ContactEvents& events)
      : dynamics_(dynamics),
        destructibles_(destructibles),
        events_(events),
        ghosts_(dynamics, destructibles),
        echoes_(dynamics, destructibles, ghosts_),
        blow_(dynamics, destructibles, events),
        hits_(dynamics, destructibles, ghosts_, rounds_) {}

  /// Goes between finding contacts and solving them. Returns how many waves it ran.
  uint32_t run();
  /// For the other stages that free fragments, which would wedge just the same.
  Ghosts& ghosts() { return ghosts_; }

  void transfer(auto& archive) { archive(ghosts_, echoes_, rounds_, hits_); }

 private:
  /// A move of one party to a blow.
  struct Advance {
    size_t party = 0;
    Vec3 pivot, shift;
    Quat turn;
  };

  /// False once the step has spent its share on waves.
  bool can_afford_debris() const { return work_ < breaking::Wave::kStepWork; }
  /// Whether nothing but each other is in the way of the two.
  bool is_in_the_open(const Hit& hit) const;

  /// Returns whether any body changed.
  bool strike(const Hit& hit);
  /// Runs the further waves of a striker on its way through an anchored target, and returns how
  /// many. They need no contacts, which are dear to find again.
  uint32_t follow_through(Hit hit);
  /// Marks what the last blow changed, and lets its fragments out.
  void note_parts(bool was_passing);
  void refresh();
  void list_bodies(const Hit& hit);
  Advance plan_advance(const Hit& hit) const;
  /// Returns how many waves it ran.
  uint32_t run_presses();

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  ContactEvents& events_;
  Ghosts ghosts_;
  Echoes echoes_;
  Blow blow_;
  Rounds rounds_;
  HitFinder hits_;
  PressFinder presses_;
  uint64_t work_ = 0;  // Of this step's waves, in spring steps.
  std::vector<uint32_t> struck_;
};

}  // namespace rubble::impacts
