// Breaks and removals that a program orders, between steps.
#pragma once

#include <span>
#include <vector>

#include "clusters/destructibles.hpp"
#include "impacts/ghosts.hpp"

namespace rubble::direction {

/// Each call checks what it is given. They are described in World.
class Orders {
 public:
  Orders(clusters::Destructibles& destructibles, impacts::Ghosts& ghosts, Events& events)
      : destructibles_(destructibles), ghosts_(ghosts), events_(events) {}

  Result<void> break_bonds(DestructibleId id, std::span<const uint32_t> bonds, BreakCause cause);
  Result<void> remove_pieces(DestructibleId id, std::span<const uint32_t> pieces);
  /// At the start of a step, once its events are empty.
  void report();
  void shift_origin(Vec3 origin);

  void transfer(auto& archive) { archive(breaks_, removals_); }

 private:
  /// Calls act(body, items) for each cluster in `listed_`, and keeps its events for report().
  template <class Act>
  void by_cluster(const Act& act);

  clusters::Destructibles& destructibles_;
  impacts::Ghosts& ghosts_;
  Events& events_;
  std::vector<BreakEvent> breaks_;
  std::vector<RemovalEvent> removals_;
  std::vector<std::pair<uint32_t, uint32_t>> listed_;  // Bodies, and their bonds or pieces.
  std::vector<uint32_t> items_;
};

}  // namespace rubble::direction
