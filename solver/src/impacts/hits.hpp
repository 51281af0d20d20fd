// Finds the pairs of bodies that meet hard enough for a wave, and when they do.
#pragma once

#include <span>
#include <vector>

#include "breaking/touches.hpp"
#include "clusters/destructibles.hpp"
#include "impacts/ghosts.hpp"
#include "impacts/rounds.hpp"

namespace rubble::impacts {

struct Hit {
  float time = 0;  ///< From the start of the step.
  uint32_t target = 0, striker = 0;
  float speed = 0;  ///< Of approach.
  friend auto operator<=>(const Hit&, const Hit&) = default;
};

/// Whether both are parts of one destructible, and one of them is only a few pieces.
bool is_debris_hit(uint32_t a, uint32_t b, const clusters::Destructibles& destructibles);

class HitFinder {
 public:
  HitFinder(dynamics::Dynamics& dynamics, const clusters::Destructibles& destructibles,
            const Ghosts& ghosts, const Rounds& rounds)
      : dynamics_(dynamics),
        destructibles_(destructibles),
        ghosts_(ghosts),
        rounds_(rounds),
        finder_(dynamics.context.simd) {}

  void start_step();
  /// Those of this round, earliest first; valid until the next call.
  std::span<Hit> find(bool with_debris);
  /// Moves a hit on to the next touch that is harder than it, if the step has one.
  bool find_time(Hit& hit);
  /// Its wave broke nothing, and must not wear the bonds twice.
  void spend(const Hit& hit) { spent_.push_back(hit); }
  /// After the last round.
  void excuse_near_misses();

  void transfer(auto& archive) { archive(limits_, last_dt_, last_round_); }

 private:
  struct KnownLimits {
    breaking::Limits limits;
    uint64_t round = 0, revision = 0;
  };

  bool can_break(uint32_t body) const;
  breaking::Limits limits_of(uint32_t body);
  /// Whether the body turns so fast that the straight paths of its contacts mislead.
  bool whirls(uint32_t body) const;
  /// Whether an approach at this speed could harm the body.
  bool is_threat(float speed, uint32_t body);
  bool passes_gate(const dynamics::Contact& contact);
  void consider(const dynamics::Contact& contact, bool with_debris);

  dynamics::Dynamics& dynamics_;
  const clusters::Destructibles& destructibles_;
  const Ghosts& ghosts_;
  const Rounds& rounds_;
  breaking::TouchFinder finder_;
  std::vector<KnownLimits> limits_;  // For each body.
  std::vector<Hit> hits_, spent_;
  std::vector<Hit> misses_;  // Of whirling bodies, in this step.
  float last_dt_ = 0;
  uint64_t last_round_ = 0;  // In which it looked.
};

}  // namespace rubble::impacts
