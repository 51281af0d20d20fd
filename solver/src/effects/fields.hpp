// The world's fields: when and where each one is, and in what order their effects are applied.
#pragma once

#include <rubble/field.hpp>
#include <set>
#include <utility>
#include <vector>

#include "effects/anchors.hpp"
#include "effects/breaks.hpp"
#include "effects/kills.hpp"
#include "effects/pushes.hpp"
#include "effects/switches.hpp"
#include "slots.hpp"

namespace rubble::effects {

class Fields {
 public:
  Fields(dynamics::Dynamics& dynamics, OrdinaryBodies& ordinary,
         clusters::Destructibles& destructibles, Events& events)
      : dynamics_(dynamics),
        destructibles_(destructibles),
        events_(events),
        reach_(dynamics, destructibles),
        anchors_(dynamics, destructibles, reach_),
        breaks_(dynamics, destructibles, reach_),
        kills_(dynamics, ordinary, destructibles, reach_, events),
        pushes_(dynamics, destructibles, reach_),
        switches_(dynamics, destructibles, reach_) {}

  /// The field must be valid.
  FieldId add(Field field);
  bool exists(FieldId id) const { return fields_.find(id); }
  bool any_disable() const {
    bool any = false;
    fields_.for_each([&](FieldId, const Entry& entry) {
      any |= std::holds_alternative<Disable>(entry.field.effect);
    });
    return any;
  }
  void remove(FieldId id);
  void set_pose(FieldId id, const Transform& pose);
  void shift_origin(Vec3 origin);
  void release(DestructibleId id, std::span<const uint32_t> pieces) {
    anchors_.release(id, pieces);
  }

  /// Starts and stops fields for the step that begins at `time`, and applies
  /// those that change bodies, bonds or velocities.
  void update(double time);
  /// Takes the clusters on which the loads may have changed since the last call, with repeats.
  void take_reloaded(std::vector<uint32_t>& bodies);
  /// After update(), the loads on a cluster's pieces in this step; valid until the next call.
  std::span<const PieceLoad> loads_on(uint32_t body);
  /// Once gravity is applied, applies those that change accelerations, and sleep.
  void act();
  /// The bodies that fields have broken off in this step.
  std::span<const uint32_t> fragments() const { return breaks_.fragments(); }
  /// Call once pieces have been cut in this step.
  void follow_cuts();
  /// After that step has moved the bodies, kills what passed through a region on the way, and moves
  /// the fields on.
  void sweep(double time);

  void transfer(auto& archive) { archive(fields_, waiting_, active_, now_, reloaded_, anchors_); }
  void list(snapshot::Inventory& inventory) const;
  Result<void> resume(const snapshot::Inventory& inventory);

 private:
  struct Entry {
    Field field;               // Its frame is as at the start of its share of this step.
    bool varies = false;       // With time.
    bool fresh = true;         // It has begun or been moved since the last step.
    bool begun = false;        // Before this step.
    uint64_t last_serial = 0;  // Of the last destructible that it has seen.
    Ages ages{};               // In this step.

    void transfer(auto& archive) {
      archive.share(field);
      archive(varies, fresh, begun, last_serial, ages);
    }
  };

  /// Over a part of its time in this step, between two shares of that.
  Moment moment_of(const Entry& entry, double from = 0, double to = 1) const;
  /// Calls visit(entry) for the active fields that have one of these effects.
  template <class... Effects, class Visit>
  void for_each(const Visit& visit);
  void schedule(double time);
  void stop(FieldId id);
  void wake_within(const Entry& entry);
  /// Applies an effect on bonds, anchors or what bodies there are, all along the field's way.
  void change(const Entry& entry);

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  const Events& events_;
  Reach reach_;
  Anchors anchors_;
  Breaks breaks_;
  Kills kills_;
  Pushes pushes_;
  Switches switches_;

  Slots<FieldId, Entry> fields_;
  std::set<std::pair<double, FieldId>> waiting_;  // By their starts.
  std::vector<FieldId> active_;                   // In the order in which they began.
  double now_ = 0;                                // s; when the next step begins.
  std::vector<FieldId> ended_;
  std::vector<Kills::Trap> traps_;
  std::vector<uint32_t> reloaded_;
  std::vector<PieceLoad> loads_;
};

}  // namespace rubble::effects
