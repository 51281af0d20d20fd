// The breaking stage of a step: finds the contacts that could break a cluster, and runs their
// waves.
#pragma once

#include <vector>

#include "breaking/touches.hpp"
#include "clusters/destructibles.hpp"
#include "impacts/blow.hpp"
#include "impacts/echoes.hpp"
#include "impacts/ghosts.hpp"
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
        finder_(dynamics.context.simd) {}

  /// Goes between finding contacts and solving them. Returns how many waves it ran.
  uint32_t run();
  /// For the other stages that free fragments, which would wedge just the same.
  Ghosts& ghosts() { return ghosts_; }

 private:
  struct Hit {
    float time = 0;  ///< From the start of the step.
    uint32_t target = 0, striker = 0;
    float speed = 0;  ///< Of approach.
    friend auto operator<=>(const Hit&, const Hit&) = default;
  };

  /// A move of one party to a blow.
  struct Advance {
    size_t party = 0;
    Vec3 pivot, shift;
    Quat turn;
  };

  bool can_break(uint32_t body) const;
  /// Remembered until the step ends or the body changes.
  breaking::Limits limits_of(uint32_t body);
  /// The round in which a blow last changed the body.
  uint64_t changed_in(uint32_t body) const { return body < changed_.size() ? changed_[body] : 0; }

  /// Whether the body turns so fast that the straight paths of its contacts mislead.
  bool whirls(uint32_t body) const;

  /// Whether both are parts of one destructible, and one of them is only a few pieces.
  bool is_debris_hit(uint32_t a, uint32_t b) const;
  /// Whether the step has spent too much on waves to run one between these two.
  bool is_too_dear(uint32_t a, uint32_t b) const;
  /// Whether nothing but each other is in the way of the two.
  bool is_in_the_open(const Hit& hit) const;

  void find_hits();
  /// Moves a hit on to the next touch that is harder than it, if the step has one.
  bool find_time(Hit& hit);
  void consider(const dynamics::Contact& contact);
  bool passes_gate(const dynamics::Contact& contact, uint32_t target, uint32_t striker);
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
  bool knock_loose_pieces();
  /// Returns how many waves it ran.
  uint32_t run_presses();
  void excuse_near_misses();

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  ContactEvents& events_;
  Ghosts ghosts_;
  Echoes echoes_;
  Blow blow_;
  breaking::TouchFinder finder_;
  PressFinder presses_;
  uint64_t round_ = 0, first_round_ = 0;                       // Counted over all steps.
  std::vector<uint64_t> changed_;                              // For each body.
  std::vector<std::pair<uint64_t, breaking::Limits>> limits_;  // For each body, with their round.
  std::vector<Hit> hits_;
  std::vector<Hit> spent_;  // Their waves broke nothing, and must not wear the bonds twice.
  float last_dt_ = 0;
  uint64_t work_ = 0;        // Of this step's waves, in spring steps.
  std::vector<Hit> misses_;  // Of whirling bodies, in this step.
  std::vector<uint32_t> struck_;
};

}  // namespace rubble::impacts
