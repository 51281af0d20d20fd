// Standing loads: weight, resting contacts, joints and fields.
#pragma once

#include <memory>

#include "clusters/destructibles.hpp"
#include "standing/burden.hpp"
#include "standing/ground.hpp"
#include "standing/lane.hpp"
#include "standing/verdict.hpp"

namespace rubble::effects {
class Fields;
}
namespace rubble::joints {
class Joints;
}

namespace rubble::standing {

struct Record;

/// Watches the loads on clusters, and shares out each step's work among those whose loads or bonds
/// have changed.
class Standing {
 public:
  Standing(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles,
           const joints::Joints& joints, effects::Fields& fields, Vec3 gravity);
  ~Standing();

  /// Notes the loads of the step that has just been solved, before bodies fall asleep. `changed`
  /// is from Destructibles::take_changed().
  void observe(std::span<const uint32_t> changed);
  /// Call when a static body is removed, moved or given another filter.
  void doubt_ground();
  void set_gravity(Vec3 gravity);
  /// At the start of a step: spends its budget on the stresses, and breaks what is overloaded.
  void run();
  /// Fills in a bond's stresses and load.
  void describe(DestructibleId destructible, uint32_t bond, BondState& state) const;

  void transfer(auto& archive) {
    archive(records_, watched_, reloaded_, lanes_, precedents_, time_, sample_time_, credit_,
            inspected_);
    if (archive.is_loading()) point_to_assets();
  }

 private:
  void point_to_assets();
  /// Null unless standing loads could break the body.
  Record* open_record(uint32_t body);
  /// Null if it has none.
  Record* find_record(uint32_t body) const;

  // In sampling.cpp.
  void sample();
  /// The record of a body whose loads are worth noting, which is then in `watched_`; or null.
  Record* watch(uint32_t body);
  void sample_contacts();
  void sample_joints();
  void follow_fields();
  void list_field_loads(uint32_t body, std::vector<Push>& pushes);
  void look_for_departures();

  void enqueue(uint32_t body, Record& record, bool first);
  /// Fills `loading_`, but for what static bodies do to an anchored cluster.
  void gather_loading(uint32_t body, const Record& record);
  /// Each returns the work that it took.
  Work serve(Lane& lane);
  Work begin(uint32_t body, Record& record);
  Work conclude(uint32_t body, Record& record);

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  const joints::Joints& joints_;
  effects::Fields& fields_;
  Vec3 gravity_;

  std::vector<std::unique_ptr<Record>> records_;  // For each body; may be shorter.
  std::vector<uint32_t> watched_;
  std::vector<uint32_t> reloaded_;  // By fields, in the last step.
  /// For small and large clusters, so that rubble cannot hold up a building, nor a building a
  /// plank.
  std::array<Lane, 2> lanes_;
  Precedents precedents_;
  double time_ = 0, sample_time_ = 0;  // s
  Work credit_ = 0;                    // Negative if the last step overspent.
  uint32_t inspected_ = 0;             // The last body that was looked at for departures.

  // Spare memory, so that loads which stay as they are allocate none.
  Loading loading_;
  Likeness likeness_;
  Burden burden_;
  SafetyCheck safety_;
  GroundFinder ground_;
};

}  // namespace rubble::standing
