// Voronoi pieces interlock, so what an impact frees would wedge in its hole and stop the striker.
// For a moment, some pairs therefore pass through each other.
#pragma once

#include <vector>

#include "clusters/destructibles.hpp"

namespace rubble::impacts {

/// A slower fragment stays in its hole, or it would fall through the wall; m/s.
inline constexpr float kLeavingSpeed = 1;
/// A fragment ignores only what is this many times bigger: two halves must still collide.
inline constexpr float kRemainderRatio = 4;

class Ghosts {
 public:
  /// A striker on its way through a destructible, which it meets only in impacts.
  struct Passage {
    uint32_t striker = 0, generation = 0;
    uint32_t target = 0;  ///< The biggest cluster that it has struck.
    DestructibleId destructible;
    Vec3 path;       ///< A unit vector.
    float time = 0;  ///< Of its last impact in this step.
  };

  Ghosts(dynamics::Dynamics& dynamics, const clusters::Destructibles& destructibles)
      : dynamics_(dynamics), destructibles_(destructibles) {}

  /// Lasts until the striker is clear, or too slow to pierce.
  void let_pass(uint32_t striker, uint32_t target, Vec3 path, float time);
  /// A new fragment ignores what it broke from, until it is clear of it or slow.
  void let_out(uint32_t fragment);
  /// The same for a part of what was bent until it snapped. In the wave its splinters have drawn
  /// out of the other parts, so it ignores those whatever their size.
  void let_fold(uint32_t part);

  /// Null unless `striker` is passing through the destructible that `body` is part of.
  const Passage* passage(uint32_t striker, uint32_t body) const;
  /// False if the next update will end it.
  bool goes_on(const Passage& passage) const;
  bool is_anyone_passing() const { return !passages_.empty(); }

  void start_step();
  /// Ends what is over, and marks the contacts that are not to be solved.
  void update();

  void transfer(auto& archive) { archive(passages_, leavers_, roles_); }

 private:
  struct Role {
    bool passing = false, leaving = false, folding = false;
  };

  bool ignores(uint32_t fragment, uint32_t body) const;
  bool passes(uint32_t striker, uint32_t body) const;
  /// Null if it has left the world.
  const clusters::Cluster* target_of(const Passage& passage) const;
  void end_passages();
  void end_departures();

  dynamics::Dynamics& dynamics_;
  const clusters::Destructibles& destructibles_;
  std::vector<Passage> passages_;
  std::vector<uint32_t> leavers_;
  std::vector<Role> roles_;  // For each body.
};

}  // namespace rubble::impacts
