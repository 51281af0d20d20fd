// A kinematic body stops for nothing, so however slowly it moves, it breaks what cannot give way.
#pragma once

#include <span>
#include <vector>

#include "clusters/destructibles.hpp"

namespace rubble::impacts {

struct Press {
  uint32_t target, striker;
  float speed;  ///< At which the target's room closes; m/s.
};

class PressFinder {
 public:
  /// One for each cluster that an immovable body has sunk into, and that is anchored or has another
  /// on its far side. Valid until the next call.
  std::span<const Press> find(const dynamics::Dynamics& dynamics,
                              const clusters::Destructibles& destructibles);

 private:
  /// An immovable body's touch on a cluster.
  struct Jaw {
    uint32_t target, body;
    Vec3 normal;  ///< Into the target.
    Vec3 velocity;
    bool sunk;
    uint32_t pair = 0;
  };

  void list_jaws(const dynamics::Dynamics& dynamics, const clusters::Destructibles& destructibles);
  /// Zero unless the two face each other and close.
  static float closing_speed(const Jaw& a, const Jaw& b);

  std::vector<Jaw> jaws_;
  std::vector<Press> presses_;
};

}  // namespace rubble::impacts
