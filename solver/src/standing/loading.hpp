// What acts on one cluster, in its frame.
#pragma once

#include <vector>

#include "clusters/destructibles.hpp"

namespace rubble::standing {

/// What one contact point, joint or field does to a piece.
struct Push {
  uint32_t piece = 0;
  Vec3 point, force, torque{};
  /// If it holds the cluster up: the way in which it pushes. How hard is then for the springs to
  /// decide, since the rigid solver knows nothing of how the cluster bends.
  Vec3 normal{};
  float share = 0;  ///< Of its contact's stiffness.

  bool is_support() const { return share > 0; }
};

/// A contact is a support if it pushes within 45 degrees of straight up. Springs at its ends would
/// make an arch of any beam that is wedged.
inline bool is_upright(Vec3 push, Vec3 gravity) {
  return -dot(push, gravity) > 0.7f * length(gravity);
}

struct Loading {
  Vec3 gravity;
  std::vector<uint32_t> anchors;  ///< Pieces.
  std::vector<Push> pushes;
};

/// Enough of a loading to tell whether another is much the same.
class Likeness {
 public:
  void assign(const Loading& loading, const breaking::Network& network);
  bool matches(const Likeness& other, const breaking::Network& network) const;

  void transfer(auto& archive) { archive(gravity_, anchors_, grounded_, sums_); }

 private:
  struct Sum {
    uint32_t piece = 0;
    Vec3 force{}, torque{};
    float slack = 0;  // N; a smaller change does not count.
  };

  Vec3 gravity_;
  std::vector<uint32_t> anchors_, grounded_;          // Pieces.
  std::vector<Sum> sums_;                             // By piece.
  std::vector<std::pair<uint32_t, uint32_t>> order_;  // Empty between calls.
};

class SafetyCheck {
 public:
  /// True if a free cluster is held together by bonds of which each could bear all of its loads
  /// alone.
  bool is_surely_safe(const clusters::Destructible& owner, const clusters::Cluster& cluster,
                      const Loading& loading);

 private:
  std::vector<uint8_t> reached_;  // For each of the cluster's pieces.
  std::vector<uint32_t> held_;
};

}  // namespace rubble::standing
