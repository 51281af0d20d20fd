// Lets light bodies bear heavy ones.
#pragma once

#include <span>
#include <vector>

#include "dynamics/pairs.hpp"
#include "dynamics/ties.hpp"

namespace rubble::dynamics {

/// A contact is only as stiff as its lighter body is heavy, so a slab would press gravel into the
/// ground. A body that is squeezed against something immovable is therefore solved with the inertia
/// that its load calls for, though with its own weight. This is a gradual form of shock propagation
/// (Guendelman, Bridson and Fedkiw, 2003). Bodies in flight are never braced, and keep their
/// momentum exactly.
class Bracing {
 public:
  struct Brace {
    float mobility = 1;  ///< The body's own mass over that with which it is solved.
    /// The share of its contacts' last impulses to start from. Those of a body that was far heavier
    /// a step ago would fling it.
    float warmth = 1;
  };

  /// `frequency` is that of a contact, in rad/s.
  void update(const Bodies& bodies, std::span<const Contact> contacts, const Ties& ties,
              float frequency, float dt);
  /// Braces an awake body at least this much, for this step.
  void stiffen(uint32_t body, float mobility);
  /// For an awake body.
  Brace of(uint32_t body) const { return supports_[body].brace; }

  void transfer(auto& archive) { archive(supports_); }

 private:
  struct Support {
    float load = 0;       // N, over all its contacts.
    float face_load = 0;  // N, on the most loaded of those that have three points or more.
    float held_load = 0;  // N; what it is braced for.
    int reach = 0;  // How many more contacts away from the ground a body could be, and be braced.
    uint32_t generation = 0;
    Brace brace;
  };
  std::vector<Support> supports_;  // For each body.
};

}  // namespace rubble::dynamics
