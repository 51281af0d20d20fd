// A scene file's world, while it runs.
#pragma once

#include <rubble/bake.hpp>
#include <rubble/cache.hpp>
#include <rubble/world.hpp>
#include <vector>

#include "scene_file.hpp"

namespace rubble::baking {

/// What the steps so far have cost.
struct Costs {
  std::vector<double> step_ms;
  std::vector<StepStats::Stage> stages;                           ///< Summed.
  uint64_t awake_bodies = 0, pairs = 0, contacts = 0, waves = 0;  ///< Summed.

  void add(double ms, const StepStats& stats);
};

class Simulation {
 public:
  struct Body {
    BodyId id;
    BodyState state;  ///< The last that it had.
    bool removed = false;
  };

  /// `assets` has each destructible's collection.
  static Result<Simulation> create(const SceneFile& scene, const std::vector<Collection>& assets,
                                   const JobContext& context);

  Result<void> step();
  CacheFrame frame() const;
  BakeSummary summary() const;

  const World& world() const { return world_; }
  const Costs& costs() const { return costs_; }
  // In scene order.
  const CacheContents& contents() const { return contents_; }
  const std::vector<DestructibleId>& destructibles() const { return destructibles_; }
  const std::vector<Body>& bodies() const { return bodies_; }

 private:
  explicit Simulation(const WorldOptions& options) : world_(options) {}

  Result<void> add_destructibles(const SceneFile& scene, const std::vector<Collection>& assets);
  Result<void> add_bodies(const SceneFile& scene);
  void follow_bodies();

  World world_;
  CacheContents contents_;
  std::vector<DestructibleId> destructibles_;
  std::vector<Body> bodies_;
  Costs costs_;
};

/// Simulates a scene whose outputs have been checked.
Result<BakeSummary> record(const SceneFile& scene, const std::vector<Collection>& assets,
                           const BakeOutputs& outputs, const JobContext& context);

}  // namespace rubble::baking
