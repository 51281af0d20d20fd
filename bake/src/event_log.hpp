// The events that a report lists.
#pragma once

#include <rubble/world.hpp>
#include <set>
#include <utility>
#include <vector>

namespace rubble::baking {

class EventLog {
 public:
  template <class Event>
  struct Timed {
    double time;  ///< Of the end of its step; s.
    Event event;
  };

  /// Takes the last step's events. Of a contact it keeps only the beginning and later blows.
  void add(const World& world, double time);

  const std::vector<Timed<OverlapEvent>>& overlaps() const { return overlaps_; }
  const std::vector<Timed<ContactEvent>>& contacts() const { return contacts_; }

 private:
  std::vector<Timed<OverlapEvent>> overlaps_;
  std::vector<Timed<ContactEvent>> contacts_;
  std::set<std::pair<BodyOrPiece, BodyOrPiece>> touching_;  ///< The lesser first.
};

}  // namespace rubble::baking
