// Writes a simulation to a cache as it runs.
#pragma once

#include <filesystem>
#include <map>
#include <rubble/cache.hpp>
#include <utility>
#include <vector>

#include "field_trail.hpp"
#include "simulation.hpp"

namespace rubble::baking {

class Recorder {
 public:
  /// The simulation must outlive the recorder.
  static Result<Recorder> create(const std::filesystem::path& path, const Simulation& simulation,
                                 float error);

  /// Call it before the first step, and after each.
  Result<void> add_frame();
  /// The file appears now.
  Result<void> finish() { return writer_.finish(); }

 private:
  Recorder(const Simulation& simulation, CacheWriter writer, FieldTrail fields);

  void number_tracks();
  uint32_t track_of(BodyOrPiece what) const;
  Result<void> add_bonds();
  CacheFrame frame() const;
  std::vector<CacheEvent> events() const;

  const Simulation* simulation_;
  CacheWriter writer_;
  FieldTrail fields_;
  std::vector<uint32_t> first_tracks_;  // Of each destructible, then of the bodies.
  std::map<BodyId, uint32_t> bodies_;   // Each one's place among those that have tracks.
  uint32_t frame_ = 0;
};

}  // namespace rubble::baking
