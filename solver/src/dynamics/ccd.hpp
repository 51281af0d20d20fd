// Continuous collision, for what contacts did not foresee.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dynamics/broad_phase.hpp"
#include "dynamics/pile_up.hpp"

namespace rubble::dynamics {

/// Contacts look one step ahead, which stops any body whose path was known. One that was struck or
/// deflected during the step goes where no contact expected it. If that took its core into
/// something, it is put back to where it would have touched. It keeps its velocity, so the next
/// step's contacts or impacts give the blow in full.
class Ccd {
 public:
  void run(Bodies& bodies, const Colliders& colliders, const Pairs& pairs, const Ties& ties,
           const BroadPhase& broad_phase, const StepContext& context);

 private:
  /// What one run works on.
  struct Scene {
    Bodies& bodies;
    const Colliders& colliders;
    const Pairs& pairs;
    const Ties& ties;
    const BroadPhase& broad_phase;
    collision::Prober& prober;
    float dt;
  };
  /// A collider in the way of a body.
  struct Obstacle {
    uint32_t collider;
    float share;  ///< Of the body's travel past it.
    Vec3 normal;
  };

  static bool is_suspect(uint32_t body, const Scene& scene);
  bool can_stop(uint32_t body, uint32_t other, const Scene& scene);
  bool is_passing(uint32_t body, const Scene& scene);
  /// The colliders near `box` that could stop the body, among those that are `moving` or those that
  /// are not.
  std::span<const uint32_t> obstacles_in(const Bounds& box, uint32_t body, bool moving,
                                         const Scene& scene);
  /// What the body's cores meet first.
  std::optional<Obstacle> first_obstacle(uint32_t body, bool moving, const Scene& scene);
  static void put_back(uint32_t body, Obstacle obstacle, const Scene& scene);
  /// If an end of the body has been driven deep into something that stands still, backs it out.
  bool pull_out(uint32_t body, const Scene& scene);

  std::optional<collision::Prober> prober_;
  PileUp pile_up_;
  Sieve<uint32_t> sieve_;
  std::vector<uint32_t> near_bodies_, near_colliders_;
  bool ghosts_known_ = false;
  std::vector<uint32_t> ghosts_;  // The bodies that are passing through something, in order.
};

}  // namespace rubble::dynamics
