// What is remembered about two colliders that are near each other.
#pragma once

#include <cstdint>
#include <vector>

#include "collision/manifold.hpp"
#include "dynamics/bodies.hpp"

namespace rubble::dynamics {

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

/// The set of unordered pairs of colliders that are tracked.
class PairKeys {
 public:
  bool contains(uint32_t a, uint32_t b) const { return keys_[find(key_of(a, b))] != kEmpty; }
  /// False if it was there already.
  bool insert(uint32_t a, uint32_t b);
  void erase(uint32_t a, uint32_t b);

 private:
  static constexpr uint64_t kEmpty = 0;
  static uint64_t key_of(uint32_t a, uint32_t b) {
    return uint64_t(std::min(a, b)) << 32 | std::max(a, b);
  }
  size_t home_of(uint64_t key) const { return key * 0x9e3779b97f4a7c15 >> shift_; }
  /// Where the key is, or would go.
  size_t find(uint64_t key) const {
    size_t slot = home_of(key);
    while (keys_[slot] != key && keys_[slot] != kEmpty) slot = (slot + 1) & (keys_.size() - 1);
    return slot;
  }

  std::vector<uint64_t> keys_ = std::vector<uint64_t>(16);
  int shift_ = 60;
  size_t count_ = 0;
};

class Pairs {
 public:
  // Side by side, for the pairs that are not parked.
  std::vector<Pair> pairs;
  std::vector<Patch> patches;

  size_t size() const { return pairs.size(); }
  bool contains(uint32_t a, uint32_t b) const { return keys_.contains(a, b); }
  /// Whether any pair has ever had restitution.
  bool any_bouncy() const { return any_bouncy_; }
  bool any_surface() const { return surface_count_ > 0; }

  /// Does nothing if the pair is tracked already.
  void add(uint32_t a, uint32_t b, const Colliders& colliders);
  // Both move the last pair into the gap.
  void remove(uint32_t index);
  ParkedPair park(uint32_t index);
  void unpark(const ParkedPair& parked);

 private:
  void close_gap(uint32_t index);
  PairKeys keys_;
  bool any_bouncy_ = false;
  size_t surface_count_ = 0;
};

}  // namespace rubble::dynamics
