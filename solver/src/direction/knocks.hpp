// The points at which bodies are about to hit clusters that have damage thresholds.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "clusters/destructibles.hpp"

namespace rubble::direction {

struct Knock {
  float time = 0;                       ///< From now.
  std::array<uint32_t, 2> colliders{};  ///< Their bodies change as clusters split.
  Vec3 point;                           ///< On the second, where it is now.
  Vec3 travel;                          ///< Of the second, as the first sees it, until they touch.
  Vec3 normal;                          ///< From the first into the second.
  float gap = 0;                        ///< m; not negative.
  float margin = 0;

  Vec3 point_on(int side) const { return side == 0 ? point + travel : point; }
};

/// Whether the body is a cluster that has both bonds and thresholds.
bool has_thresholds(const clusters::Destructibles& destructibles, uint32_t body);

class KnockFinder {
 public:
  KnockFinder(const dynamics::Dynamics& dynamics, const clusters::Destructibles& destructibles)
      : dynamics_(dynamics), destructibles_(destructibles) {}

  /// With all else that those bodies are about to hit, which may stop them first. Earliest first.
  std::span<const Knock> find();
  /// Whether an approach at `speed` is a hit of this step.
  bool is_hit(std::array<uint32_t, 2> bodies, float gap, float speed) const;

 private:
  bool may_free(const dynamics::Contact& contact) const;
  void add_points(const dynamics::Contact& contact);

  const dynamics::Dynamics& dynamics_;
  const clusters::Destructibles& destructibles_;
  std::vector<uint32_t> involved_;  // Dynamic bodies, in rising order.
  std::vector<Knock> knocks_;
};

}  // namespace rubble::direction
