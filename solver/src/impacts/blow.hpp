// One impact, from the wave that it starts to the fragments that it leaves.
#pragma once

#include <span>
#include <vector>

#include "breaking/wave.hpp"
#include "clusters/destructibles.hpp"
#include "contact_events.hpp"

namespace rubble::impacts {

class Blow {
 public:
  Blow(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles, ContactEvents& events)
      : dynamics_(dynamics),
        destructibles_(destructibles),
        events_(events),
        wave_(dynamics.context.simd) {}

  /// Runs the wave that starts `time` from now. The first body is the target, and the others
  /// strike or support it. Nothing in the world changes yet.
  void run(std::span<const uint32_t> bodies, float time, breaking::Load load);
  /// The same for a press that closes at `speed`. A slow one is played faster, so that it reaches
  /// the target's strength within a wave, and the velocities that it leaves are slowed to match.
  void press(std::span<const uint32_t> bodies, float speed);
  /// Breaks the bonds that gave way, and damages those that nearly did. Returns whether any body
  /// split.
  bool crack();
  /// Gives each part the momentum that the wave left in its pieces, and reports the contacts. A
  /// wave that broke nothing has none to give, unless its striker is passing.
  void hand_over();

  /// Whether any bond gave way.
  bool did_damage() const;
  bool has_bent() const { return wave_.has_bent(); }
  bool has_tail() const { return wave_.has_tail(); }
  /// The last thing to ask of a blow.
  breaking::Tail take_tail() { return wave_.take_tail(); }
  float duration() const { return wave_.duration(); }  ///< s
  uint64_t work() const { return wave_.work(); }       ///< In spring steps.
  /// What all the bodies have become.
  std::span<const uint32_t> parts() const { return parts_; }
  /// What the body with this index has become, itself first.
  std::span<const uint32_t> parts_of(size_t party) const {
    return parties_[party].parts.of(parts_);
  }

 private:
  struct Party {
    uint32_t body = 0;
    Range parts;
    std::vector<breaking::Twist> velocities;  ///< For each piece of its collection, in the world.
  };

  void describe_all(std::span<const uint32_t> bodies, float time);
  void keep_velocities();
  void wear_out(size_t party);
  void report_contacts();
  /// The motion with the pieces' momentum. Its angular part is in the body's frame.
  breaking::Twist rigid_velocity(const breaking::Network& network, std::span<const uint32_t> pieces,
                                 std::span<const breaking::Twist> velocities, Quat into_body,
                                 uint32_t part) const;

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  ContactEvents& events_;
  breaking::Wave wave_;
  breaking::Load load_ = breaking::Load::Blow;
  float slowing_ = 1;  // From the speeds in the wave to those in the world.
  std::vector<breaking::Body> described_;
  std::vector<Party> parties_;  // May be longer than described_.
  std::vector<uint32_t> parts_;
  std::vector<breaking::Wear> wear_;
  std::vector<clusters::Harm> harms_;
};

}  // namespace rubble::impacts
