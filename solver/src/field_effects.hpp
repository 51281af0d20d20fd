// What fields do to bodies and pieces.
#pragma once

#include <rubble/field.hpp>
#include <vector>

#include "clusters/destructibles.hpp"
#include "ordinary_bodies.hpp"
#include "piece_loads.hpp"
#include "slots.hpp"

namespace rubble {

class FieldEffects {
 public:
  FieldEffects(dynamics::Dynamics& dynamics, OrdinaryBodies& ordinary,
               clusters::Destructibles& destructibles, PieceLoads& loads, Events& events)
      : dynamics_(dynamics),
        ordinary_(ordinary),
        destructibles_(destructibles),
        loads_(loads),
        events_(events) {}

  FieldId add(Field field);
  bool exists(FieldId id) const { return fields_.find(id); }
  void remove(FieldId id);
  void set_pose(FieldId, const Transform&) {}
  void shift_origin(Vec3 origin);

  /// Starts and stops fields for the step that begins at `time`, and applies those that change what
  /// bodies there are: anchors and kills.
  void update(double time);
  /// Applies forces, accelerations and sleep.
  void act(double time);
  /// After that step has moved the bodies, kills what passed through a region on the way.
  void sweep(double time);

 private:
  struct Hold {
    DestructibleId destructible;
    std::vector<uint32_t> pieces;
  };
  struct Entry {
    Field field;
    bool active = false;
    uint64_t last_serial = 0;  // Of the last destructible that it has looked at.
    std::vector<Hold> holds;
  };

  /// A kill region, and the shares of the step at which it starts and ends.
  struct Trap {
    Region region;
    float start, end;
  };

  void stop(Entry& entry);
  void wake_within(const Region& region);
  void anchor_newcomers(Entry& entry);
  void kill(const Region& region, uint32_t body);
  void kill_on_path(uint32_t body);
  void remove_ordinary(uint32_t body);
  void push(const Field& field, float strength, uint32_t body);
  /// Lists in `inside_` the cluster's pieces that are in the region.
  void find_pieces(const Region& region, uint32_t body);
  bool contains_center(const Region& region, uint32_t body) const;
  bool may_contain(const Region& region, uint32_t body) const;

  dynamics::Dynamics& dynamics_;
  OrdinaryBodies& ordinary_;
  clusters::Destructibles& destructibles_;
  PieceLoads& loads_;
  Events& events_;
  Slots<FieldId, Entry> fields_;
  std::vector<uint32_t> visited_, inside_;
  std::vector<Trap> traps_;
  std::vector<Vec3> points_;
  std::vector<uint8_t> flags_;
};

}  // namespace rubble
