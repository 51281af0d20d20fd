// Whole jobs, from files to files. Each checks that it can write its outputs before it starts
// work, and never writes over one of its inputs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <rubble/executor.hpp>
#include <rubble/fracture.hpp>
#include <rubble/import.hpp>
#include <rubble/progress.hpp>
#include <rubble/result.hpp>
#include <rubble/world.hpp>
#include <string>
#include <vector>

namespace rubble {

/// How to run a job. Nothing here changes the result.
struct JobContext {
  std::shared_ptr<Executor> executor{};  ///< Null for the calling thread alone.
  Simd simd = Simd::Best;
  std::filesystem::path cache_folder{};  ///< Of the fracture cache; empty for none.
  Progress progress{};
  /// If set, gets a line for each thing that was left out or assumed.
  std::vector<std::string>* warnings = nullptr;
  uint64_t cache_limit = FractureContext{}.cache_limit;  ///< Of the fracture cache; bytes.
};

struct BakeOutputs {
  std::filesystem::path cache;   ///< Ends in .rcache.
  std::filesystem::path report;  ///< The final state and the timings, as JSON; empty for none.
  std::string* report_text = nullptr;  ///< If set, gets the same JSON.
  std::filesystem::path trace{};       ///< The timers of each thread, for Perfetto; empty for none.
  std::optional<float> error{};        ///< Of the cache, in place of the scene's; m.
};

struct BakeSummary {
  uint32_t steps = 0;
  uint64_t state_hash = 0;
  uint64_t bodies = 0, pieces = 0, bonds = 0, broken_bonds = 0;
  double mean_step_ms = 0, max_step_ms = 0;
  std::vector<std::string> repairs{};  ///< What was done to each mesh, after its name.
};

/// Simulates a scene file and records it.
Result<BakeSummary> bake(const std::filesystem::path& scene, const BakeOutputs& outputs,
                         const JobContext& context = {});

struct SmashSummary {
  std::filesystem::path scene, cache, animation;  ///< What was written.
  std::filesystem::path page{};                   ///< The viewer's; empty if this build has none.
  float size = 0;   ///< The longest side of the mesh's bounds, as imported; m.
  float scale = 1;  ///< Not 1 if that was outside 0.1 to 20 m, and was brought to 2 m.
  BakeSummary bake;
};

/// Fractures a mesh, throws a boulder at it, and leaves a scene file, a cache, an animated .glb
/// and the viewer's page in `folder`, which is created if need be.
Result<SmashSummary> smash(const std::filesystem::path& mesh, const std::filesystem::path& folder,
                           const ImportOptions& importing = {}, const JobContext& context = {});

}  // namespace rubble
