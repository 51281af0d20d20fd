// The effects that break bonds.
#pragma once

#include <vector>

#include "effects/reach.hpp"

namespace rubble::effects {

class Breaks {
 public:
  Breaks(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles, Reach& reach)
      : dynamics_(dynamics), destructibles_(destructibles), reach_(reach) {}

  void start_step() { fragments_.clear(); }
  std::span<const uint32_t> fragments() const { return fragments_; }

  void strain(const Moment& moment, const Strain& strain);
  void decay(const Moment& moment, const Decay& decay);
  void explode(const Moment& moment, const Explosion& charge);

 private:
  /// What an explosion gives to a piece, or to an ordinary body.
  struct Throw {
    uint32_t body;  // Before anything broke.
    uint32_t destructible, piece;
    Vec3 position;
    float impulse;  // N·s
    Vec3 outward;   // From the charge.
    Vec3 vent;      // The easiest way out of its cluster.
  };

  const clusters::Destructible& owner_of(uint32_t body) const;
  void note_parts(std::span<const uint32_t> parts);
  /// Breaks the bonds that cannot bear `amounts_` in pascals.
  void overload(std::span<const Reach::Group> groups);
  void plan_throws(const Moment& moment, const Explosion& charge, const Reach::Group& group);

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  Reach& reach_;
  std::vector<float> amounts_;  // For each item.
  std::vector<uint32_t> failing_, fragments_;
  std::vector<clusters::Harm> harms_;
  std::vector<Throw> throws_;
};

}  // namespace rubble::effects
