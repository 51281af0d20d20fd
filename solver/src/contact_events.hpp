// Reports the contacts of the bodies that asked for it.
#pragma once

#include <optional>
#include <rubble/events.hpp>

#include "directory.hpp"

namespace rubble {

class ContactEvents {
 public:
  ContactEvents(const dynamics::Dynamics& dynamics, const Directory& directory, Events& events)
      : dynamics_(dynamics), directory_(directory), events_(events) {}

  /// Until a body asks, nothing is looked at.
  void enable() { enabled_ = true; }
  bool are_wanted(uint32_t body_a, uint32_t body_b) const {
    const auto& traits = dynamics_.bodies.traits;
    return enabled_ && (traits[body_a].contact_events || traits[body_b].contact_events);
  }

  /// Reports `event`, if it is wanted, with its `a` and `b` found from two bodies and a collider of
  /// each.
  void add(std::array<uint32_t, 2> bodies, std::array<uint32_t, 2> colliders, ContactEvent event);
  /// Reports what the rigid solver did. Goes after the solve, while colliders are still where the
  /// step began.
  void publish();

  void transfer(auto& archive) { archive(enabled_); }

 private:
  ContactEvent event_of(const dynamics::Contact& contact) const;
  /// Calls visit(body, direction) with the direction in which a contact pushes each of its bodies.
  template <class Visit>
  void for_each_side(const dynamics::Contact& contact, Visit visit) const;
  /// Fills `shares_` for the braced bodies of the contacts that are reported.
  void share_out_bracing();

  const dynamics::Dynamics& dynamics_;
  const Directory& directory_;
  Events& events_;
  bool enabled_ = false;
  std::vector<const dynamics::Contact*> reported_;
  std::vector<uint32_t> braced_;
  /// For each body; if it is in `braced_`, the weight of the contacts that moved its bracing.
  std::vector<std::optional<float>> shares_;
};

}  // namespace rubble
