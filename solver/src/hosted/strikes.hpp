// A whole blow in one go. A World spreads a striker's passage over its steps and finds each touch
// from its contacts. Here the two bodies and their parts coast, and meet nothing else.
#pragma once

#include "breaking/impact.hpp"
#include "impacts/blow.hpp"
#include "impacts/echoes.hpp"

namespace rubble::hosted {

class Strikes {
 public:
  struct Outcome {
    bool passes = false;  ///< One of the two has gone through the other.
    bool bent = false;    ///< The target was bent until it snapped.
    /// What each has become, itself first: the target, and the striker.
    std::array<std::vector<uint32_t>, 2> parts{};
  };

  Strikes(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles, Events& events)
      : dynamics_(dynamics),
        destructibles_(destructibles),
        no_bodies_(dynamics),
        directory_(dynamics, no_bodies_, destructibles),
        contact_events_(dynamics, directory_, events),
        blow_(dynamics, destructibles, contact_events_),
        finder_(dynamics.context.simd) {}

  /// The bodies are the target, the striker, and the target's supports. If a bond breaks, it leaves
  /// the parts where the two touched, with their new velocities. Otherwise it only wears bonds.
  std::optional<Outcome> run(std::span<const uint32_t> bodies, float within);

 private:
  breaking::Body describe(uint32_t body) const;
  /// Runs the waves of ever harder touches until one breaks a bond, and returns its time.
  std::optional<float> find_blow(std::span<const uint32_t> bodies, float within);
  /// Applies the last wave, which was in these two.
  void hand_over(uint32_t target, Outcome& outcome, impacts::Echoes& echoes);
  /// Takes the striker through the target's parts, until it is clear or slow.
  void follow_through(Outcome& outcome, impacts::Ghosts& ghosts, impacts::Echoes& echoes);
  /// The part that the striker touches first, within `time`.
  std::optional<std::pair<uint32_t, breaking::Impact>> next_touch(const Outcome& outcome,
                                                                  float time);
  void coast(const Outcome& outcome, float time);
  /// A collision with no bounce.
  void shove(uint32_t piece, uint32_t striker, const breaking::Impact& impact);

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  // A blow needs these three, but they are never enabled.
  OrdinaryBodies no_bodies_;
  Directory directory_;
  ContactEvents contact_events_;
  impacts::Blow blow_;
  breaking::TouchFinder finder_;
};

}  // namespace rubble::hosted
