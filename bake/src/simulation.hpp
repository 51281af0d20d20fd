// A scene file's world, while it runs.
#pragma once

#include <optional>
#include <rubble/bake.hpp>
#include <rubble/world.hpp>
#include <vector>

#include "cast.hpp"
#include "dust_log.hpp"
#include "event_log.hpp"
#include "runtime/roster.hpp"
#include "scene_file.hpp"
#include "trace.hpp"

namespace rubble::baking {

using recording::Roster;

/// What the steps so far have cost.
struct Costs {
  uint32_t steps = 0;
  double total_ms = 0, max_ms = 0;
  std::vector<StepStats::Stage> stages;                           ///< Summed.
  uint64_t awake_bodies = 0, pairs = 0, contacts = 0, waves = 0;  ///< Summed.

  void add(double ms, const StepStats& stats);
};

/// What only a report needs. It grows with every step.
struct History {
  std::vector<double> step_ms;
  EventLog log;
  DustLog dust;
};

class Simulation {
 public:
  struct Body {
    BodyId id;
    BodyState state;  ///< The last that it had.
    bool removed = false;
  };
  struct Joint {
    JointId id;
    JointState state;  ///< The last that it had.
    std::optional<double> broken_at{};
    bool removed = false;  ///< With something that it held.
  };

  /// `assets` has each destructible's collection. The scene must outlive the simulation.
  static Result<Simulation> create(const SceneFile& scene, const std::vector<Collection>& assets,
                                   const JobContext& context);

  Result<void> step(Trace* trace = nullptr, History* history = nullptr);
  /// Raises the peak loads to those of the bonds now. It visits every bond.
  void note_loads();
  BakeSummary summary() const;

  const World& world() const { return world_; }
  const Costs& costs() const { return costs_; }
  const SceneFile& scene() const { return *scene_; }
  const Roster& roster() const { return roster_; }
  const Cast& cast() const { return cast_; }
  // In scene order.
  const std::vector<float>& peak_loads() const { return peak_loads_; }
  const std::vector<Body>& bodies() const { return bodies_; }
  const std::vector<Joint>& joints() const { return joints_; }

 private:
  Simulation(const SceneFile& scene, const WorldOptions& options)
      : scene_(&scene), world_(options), cast_(scene) {}

  Result<void> add_bodies(const SceneFile& scene, const JobContext& context);
  Result<void> add_joints(const SceneFile& scene);
  Result<BodyOrPiece> find_end(const SceneFile::JointEnd& end, Vec3 anchor) const;
  /// At the end of so many steps; s.
  double time_after(size_t steps) const { return double(steps) / scene_->fps; }
  Result<void> aim_bodies();
  void move_fields();
  Result<void> deal_damage();
  void follow_bodies();
  void follow_joints(double time);

  const SceneFile* scene_;
  World world_;
  Cast cast_;
  Roster roster_;
  std::vector<float> peak_loads_;
  std::vector<Body> bodies_;
  std::vector<Joint> joints_;
  std::vector<FieldId> fields_;
  Costs costs_;
};

/// Simulates a scene whose outputs have been checked.
Result<BakeSummary> record(const SceneFile& scene, const std::vector<Collection>& assets,
                           const BakeOutputs& outputs, const JobContext& context);

}  // namespace rubble::baking
