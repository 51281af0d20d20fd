// Finds the pairs of colliders that are near each other.
#pragma once

#include <rubble/world_options.hpp>
#include <span>
#include <vector>

#include "collision/spatial/box_index.hpp"
#include "dynamics/bodies.hpp"
#include "dynamics/pairs.hpp"
#include "dynamics/step_context.hpp"
#include "dynamics/sweep.hpp"

namespace rubble::dynamics {

/// Whether a contact between two bodies could do anything.
inline bool can_collide(uint32_t a, uint32_t b, const Bodies& bodies) {
  // A fixed cluster cannot be moved, but it can be broken.
  const auto yields = [&](uint32_t body) {
    return bodies.is_dynamic(body) || bodies.traits[body].breakable;
  };
  const Traits &first = bodies.traits[a], &second = bodies.traits[b];
  return a != b && (bodies.is_awake(a) || bodies.is_awake(b)) && (yields(a) || yields(b)) &&
         !first.sensor && !second.sensor && admit_each_other(first.filter, second.filter);
}

/// Whether two colliders could touch before the broad phase next looks at either.
bool may_meet(uint32_t a, uint32_t b, const Colliders& colliders);

/// Each body is on a leash: while it keeps within it, its colliders keep within their bounds and
/// it costs nothing here. A cluster or a compound is one entry in the index, over its hierarchy.
class BroadPhase {
 public:
  BroadPhase(SpatialIndex kind, Simd simd) : index_(kind, simd) {}

  /// Has the next update look at the body, whether or not it has moved.
  void invalidate(uint32_t body);
  void remove(uint32_t body);

  /// Places the colliders of whatever moved, and refits the bodies that will leave their leash.
  void update(const Bodies& bodies, Colliders& colliders, const StepContext& context);
  /// The same in mid-step, when few bodies have changed.
  void update_changed(const Bodies& bodies, Colliders& colliders, const StepContext& context);
  /// For each body, whether that found it changed.
  std::span<const uint8_t> changed() const { return changed_; }
  /// Adds the new pairs of the bodies that update() refitted.
  void find_pairs(const Bodies& bodies, const Colliders& colliders, Pairs& pairs,
                  const StepContext& context);
  /// Keeps the index quick. Nothing else here may be called meanwhile.
  void maintain() { index_.rebuild_a_slice(); }

  /// Appends the bodies whose bounds overlapped `box` at the last update, and all planes, in order.
  void query(const Bounds& box, std::vector<uint32_t>& found) const;
  /// Likewise for a box on the move.
  void query(const collision::SweptBox& box, std::vector<uint32_t>& found) const;
  /// Appends the bodies that have been added or changed since the last update, or have left their
  /// leash: those that query() may wrongly miss, or whose colliders colliders_near() may. Some may
  /// be among query()'s too.
  void find_unindexed(const Bodies& bodies, std::vector<uint32_t>& found) const;
  /// Appends those of a body's colliders that may reach into `box`.
  void colliders_near(uint32_t body, const Bounds& box, const Bodies& bodies,
                      const Colliders& colliders, std::vector<uint32_t>& found) const;
  /// Whether the body has gone where its pairs did not expect it.
  bool has_strayed(uint32_t body, Vec3 position) const {
    return !leashes_[body].range.contains({position, position});
  }

  void transfer(auto& archive) {
    archive(index_, planes_, leashes_, paired_bounds_, stale_, invalid_, refitted_);
  }

 private:
  struct Leash {
    Bounds range;     // Of the centre of mass.
    Quat rotation;    // When it was fitted.
    float slack = 0;  // How far turning may move the surface from there.
    // A long cluster's ends go far as it turns, but one way. So it is expected to turn by any part
    // of this rotation vector, if that is not zero, and to keep its surface within `stray` of that.
    Vec3 sweep;
    float stray = 0;
    Bounds bounds;  // Of all its colliders, wherever the leash lets them go.
  };
  struct alignas(64) Couples : std::vector<Couple> {};
  struct alignas(64) Scratch {
    std::vector<uint32_t> bodies, few, many;
  };

  /// Places and refits the given awake bodies, and those that are invalid and not awake.
  void update(std::span<const uint32_t> awake, const Bodies& bodies, Colliders& colliders,
              const StepContext& context);
  bool holds(uint32_t body, const Bodies& bodies, float dt) const;
  void refit(uint32_t body, const Bodies& bodies, Colliders& colliders, const StepContext& context);
  /// Calls `consider` for the colliders of two bodies that are near each other.
  template <class Consider>
  void match_colliders(uint32_t few, uint32_t many, const Bodies& bodies,
                       const Colliders& colliders, Scratch& scratch,
                       const Consider& consider) const;
  void find_candidates(uint32_t body, const Bodies& bodies, const Colliders& colliders,
                       const Pairs& pairs, Scratch& scratch, std::vector<Couple>& found) const;

  collision::spatial::BoxIndex index_;
  std::vector<uint32_t> planes_;  // Bodies without bounds, which stay out of the index.
  std::vector<Leash> leashes_;
  // For each body: its bounds when pairs were last found, if it has one collider and has done
  // nothing since but move. Where two overlap the pair is known, which saves looking it up.
  std::vector<Bounds> paired_bounds_;
  std::vector<uint8_t> stale_;  // For each body: needs a refit, or has just had one.
  std::vector<uint8_t> changed_;
  std::vector<uint32_t> invalid_, refitted_, changed_awake_;
  Sieve<uint32_t> sieve_;
  std::vector<Scratch> scratch_;  // For each worker.
  std::vector<Couples> couples_;  // For each run of refitted bodies.
};

}  // namespace rubble::dynamics
