// Classic cluster breaking: a hit over a level's threshold frees the struck chunk.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "contact_events.hpp"
#include "direction/chunks.hpp"
#include "direction/knocks.hpp"
#include "impacts/ghosts.hpp"

namespace rubble::direction {

/// A hit's impulse is the one that would stop the approach, so the frame rate plays no part.
class Thresholds {
 public:
  Thresholds(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles,
             impacts::Ghosts& ghosts, ContactEvents& events)
      : dynamics_(dynamics),
        destructibles_(destructibles),
        ghosts_(ghosts),
        events_(events),
        finder_(dynamics, destructibles) {}

  /// Goes between finding contacts and solving them, and leaves the contacts up to date.
  void run();

 private:
  using Bodies = std::array<uint32_t, 2>;
  struct Motion {
    Vec3 linear, angular;
  };
  /// What a round has done to a body.
  struct Note {
    Motion braking;      // By the hits that held, which are left to the rigid solver.
    bool moved = false;  // So its knocks are out of date.
  };

  /// Returns whether any body changed.
  bool run_round();
  /// Fills `group_` with the first knock and those that land flat with it, and returns their mean.
  Knock gather(std::span<const Knock> knocks, size_t first);
  bool strike(const Knock& knock, std::span<const Knock> all);
  /// Fragments fly from the start of the step, so they must start where the hit falls. Takes the
  /// faster body there, unless it is near or has gone ahead already. Returns whether it did.
  bool advance(const Knock& knock, std::span<const Knock> all);
  void free_chunks(const Knock& knock, float impulse);
  /// If the lighter body is loose already, sends it on its way, lest it wedge in its hole.
  bool shove_fragment(const Knock& knock);

  Bodies bodies_of(const Knock& knock) const;
  /// Of approach.
  float speed_of(const Knock& knock) const;
  /// What the approach gains in each second, from gravity and fields.
  float acceleration_of(const Knock& knock) const;
  /// What an impulse of 1 N·s does to one side.
  Motion response(const Knock& knock, int side) const;
  /// The speed of approach that such an impulse takes away.
  float mobility(const Knock& knock) const;
  void push(const Knock& knock, float impulse);

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  impacts::Ghosts& ghosts_;
  ContactEvents& events_;
  KnockFinder finder_;
  ChunkFinder chunks_;
  std::map<uint32_t, Note> notes_;  // By body.
  std::vector<uint32_t> advanced_;  // Bodies, in this step.
  std::vector<uint8_t> taken_;      // For each knock.
  std::vector<Knock> group_;
  std::vector<uint32_t> struck_;
  std::array<ChunkFinder::Freeing, 2> freeings_;
};

}  // namespace rubble::direction
