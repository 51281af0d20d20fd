// The contact between a wave's target and one striker.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "breaking/body.hpp"
#include "breaking/lattice.hpp"
#include "breaking/touches.hpp"

namespace rubble::breaking {

enum class Load {
  Blow,
  Passage,  ///< By a striker that has broken in, and meets what is left in its way.
  Press,    ///< By something that nothing stops, on a target that cannot get away.
};

/// A body in a wave.
struct Party {
  Body body;
  Lattice lattice;
  std::vector<uint32_t> struck;  ///< Pieces that another body pushed on, with repeats.
};

/// All that one contact passed on during a wave.
struct Push {
  Touch touch;      ///< As it was when it began to push.
  float speed = 0;  ///< Of approach, before the wave.
  Vec3 impulse{};   ///< N·s, on the striker; friction is left out.
};

/// The contact is a spring that the touching pieces share by their depth, and that only ever stops
/// an approach: it gives no energy back. It has Coulomb friction. Index 0 is the target and 1 the
/// striker.
class Meeting {
 public:
  using Parties = std::array<Party*, 2>;

  /// The parties must stay where they are until the wave ends.
  void start(Parties parties, Load load);
  /// Replaces the contacts with these, which were found `time` into the wave.
  void refresh(std::span<const Touch> touches, float time);
  /// Applies one step's impulses, and returns their sum.
  float push(float dt);

  size_t contact_count() const { return contacts_.size(); }
  std::span<Push> pushes() { return pushes_; }

 private:
  struct Side {
    uint32_t piece = 0, node = 0;
    Vec3 normal, lever;  ///< In the body's frame; `normal` points away from the other body.
    Vec3 arm;            ///< From the node's centre.
    Twist response;      ///< To a unit impulse along `normal`.
  };

  struct Contact {
    Touch touch;
    std::array<Side, 2> sides;
    float inverse_mass = 0;
    float shared_stiffness = 0;  ///< That of the whole contact, were it all of these pieces; N/m.
    float stiffness = 0;         ///< Its own, from its flat area; N/m.
    float friction = 0;
    Vec3 sliding;                  ///< The target's rigid motion past the striker, in the world.
    float coasting = 0;            ///< The speed of approach from the bodies' rigid motion.
    float depth = 0;               ///< Beyond `excused`.
    float excused = 0;             ///< Overlap that was there before the wave, and does not push.
    float share = 0;               ///< The depth that it would reach in this step.
    std::optional<uint32_t> push;  ///< In `pushes_`, once it has pushed.
  };

  Contact make_contact(const Touch& touch, float time);
  /// The gap that the unevenness of a brittle target adds at a touch; m.
  float unevenness(const Touch& touch) const;
  float closing_speed(const Contact& contact) const;
  void apply(Contact& contact, float impulse);
  /// Resists the contact's slip, given the impulse that has just pushed it.
  void rub(const Contact& contact, float pushed);

  Parties parties_{};
  Load load_ = Load::Blow;
  std::vector<Contact> contacts_, old_contacts_;  ///< In the order of their hulls.
  std::vector<Push> pushes_;
  std::optional<Vec3> crown_;  ///< Where the two first touch.
};

}  // namespace rubble::breaking
