// The breaking stage of a step: finds the contacts that could break a cluster, and runs their
// waves.
#pragma once

#include <vector>

#include "breaking/touches.hpp"
#include "clusters/destructibles.hpp"
#include "impacts/blow.hpp"
#include "impacts/ghosts.hpp"

namespace rubble::impacts {

class Impacts {
 public:
  Impacts(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles)
      : dynamics_(dynamics),
        destructibles_(destructibles),
        ghosts_(dynamics, destructibles),
        blow_(dynamics, destructibles),
        finder_(dynamics.context.simd) {}

  /// Goes between finding contacts and solving them. Returns how many waves it ran.
  uint32_t run();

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
  /// The round in which a blow last changed the body.
  uint64_t changed_in(uint32_t body) const { return body < changed_.size() ? changed_[body] : 0; }

  void find_hits();
  /// Moves a hit on to the next touch that is harder than it, if the step has one.
  bool find_time(Hit& hit);
  void consider(const dynamics::Contact& contact);
  bool passes_gate(const dynamics::Contact& contact, uint32_t target, uint32_t striker) const;
  /// Returns whether any body changed.
  bool strike(const Hit& hit);
  void list_bodies(const Hit& hit);
  Advance plan_advance(const Hit& hit) const;
  bool knock_loose_pieces();

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  Ghosts ghosts_;
  Blow blow_;
  breaking::TouchFinder finder_;
  uint64_t round_ = 0, first_round_ = 0;  // Counted over all steps.
  std::vector<uint64_t> changed_;         // For each body.
  std::vector<Hit> hits_;
  std::vector<uint32_t> struck_;
};

}  // namespace rubble::impacts
