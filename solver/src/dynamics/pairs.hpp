// What is remembered about two colliders that are near each other.
#pragma once

#include <atomic>
#include <cstdint>
#include <rubble/executor.hpp>
#include <span>

#include "collision/manifold.hpp"
#include "dynamics/bodies.hpp"
#include "dynamics/pair_keys.hpp"
#include "dynamics/regions.hpp"

namespace rubble::dynamics {

/// For sweeps over the pairs.
inline constexpr size_t kPairsPerRun = 256;

/// All that is read for a pair that is apart or has barely moved: one cache line, four quads.
struct alignas(64) Pair {
  /// A surface, which is always a, may push b in several directions, and has a row for each. While
  /// there are extra rows all have points, so they are pruned and parked together.
  enum class Row : uint8_t { Convex, Surface, Extra };

  uint32_t a = 0, b = 0;  ///< Colliders; turning moves b's surface less than a's.
  uint8_t point_count = 0;
  Row row = Row::Convex;
  bool ghost = false;  ///< The two pass through each other, until they are next out of reach.
  uint8_t landing_steps = 0;  ///< For how many more steps it counts as a landing.
  float margin = 0;

  // From when the shapes were last collided, in a's frame.
  Vec3 position;  ///< Of b.
  float gap = -Bounds::kFar;
  Quat rotation;  ///< Of b.
  Vec3 normal;    ///< Zero for a new pair, and for a surface that is not touched.

  float reuse_distance = 0;  ///< How far b may move before its patch is made afresh.
};

/// A pair's contact points, as offsets in the plane across its normal, and their impulses in the
/// last substep. Kernels read it as quads.
struct alignas(64) Patch {
  Vec3 center;  ///< In b's frame.
  float friction = 0;
  Vec3 tangent;  ///< In a's frame: the direction of u. That of v is normal × tangent.
  float restitution = 0;
  std::array<float, 4> u{}, v{};
  std::array<float, 4> separation{};  ///< kAbsent for an unused point.
  std::array<float, 4> impulse{};
  float impulse_u = 0, impulse_v = 0, twist = 0;  ///< Of friction.
  float step_impulse = 0;                         ///< Along the normal, over the whole last step.
  /// Overlap that is not pushed out, because the two were born with it. It only shrinks.
  float allowance = 0;
  float rolling_arm = 0;         ///< m; times the load, the most torque against rolling.
  float roll_u = 0, roll_v = 0;  ///< The angular impulses against rolling.

  static constexpr float kAbsent = 1e9f;
};

/// A pair that has contact points in this step.
struct Contact {
  uint32_t pair;
  uint32_t body_a, body_b;
  uint16_t point_count;
  bool ghost;
  bool landing;  ///< Several points hit at once, so the solver must take care to load them evenly.
  float load;    ///< N, along the normal, at the end of the last step.
};

/// A pair of sleeping colliders, out of the way until they wake.
struct ParkedPair {
  Pair pair;
  Patch patch;
};

/// Two colliders that are to be a pair.
struct Couple {
  uint32_t a, b;
  friend auto operator<=>(const Couple&, const Couple&) = default;
};

class Pairs {
 public:
  // Side by side, for the pairs that are not parked. A patch is unwritten while its pair has no
  // points.
  Block<Pair> pairs;
  Block<Patch> patches;
  PairKeys keys;  ///< Of parked pairs too.

  size_t size() const { return pairs.size(); }
  bool any_surface() const { return surface_count_ > 0; }

  void provide_for(size_t count);
  /// Takes pairs that are not tracked yet, to be laid out by rearrange().
  void add(std::span<const Couple> couples);
  // These leave a gap until rearrange(), and are called in order of row.
  void remove(uint32_t row);
  ParkedPair park(uint32_t row);
  /// Lays out the new pairs and closes the gaps, which may move any pair to another row.
  void rearrange(const Colliders& colliders, Executor* executor);

  void unpark(const ParkedPair& parked);

  void transfer(auto& archive) {
    size_t surface_count = surface_count_;
    archive(pairs, keys, gaps_, newcomers_, surface_count, out_of_place_);
    surface_count_ = surface_count;
    patches.resize(pairs.size());
    for (size_t row = 0; row < pairs.size(); ++row)
      if (pairs[row].point_count > 0) archive(patches[row]);
  }

 private:
  /// Puts the new pairs in the gaps, and the last pairs in those that are left.
  void fill_gaps(const Colliders& colliders, Executor* executor);
  /// Puts pairs that are near each other in space near each other in memory. Then their shapes stay
  /// in the cache from one to the next, and a thread has a part of the world to itself.
  void sort(const Colliders& colliders, Executor* executor);
  /// Lists the pairs' rows, and after them the newcomers, by region.
  void find_order(const Colliders& colliders, Executor* executor);
  Pair make_pair(size_t newcomer, const Colliders& colliders);

  struct Move {
    uint32_t from, to;
  };
  std::vector<uint32_t> gaps_, movers_;  // Rows.
  std::vector<Couple> newcomers_;
  std::atomic<size_t> surface_count_ = 0;

  size_t out_of_place_ = 0;  // Since the last sort.
  Regions regions_;
  Block<uint32_t> labels_, order_, starts_;
  Block<Pair> sorted_;
  Block<Move> patch_moves_;
  Block<Patch> moving_patches_;
};

}  // namespace rubble::dynamics
