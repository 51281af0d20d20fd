#pragma once

#include <filesystem>
#include <rubble/cache.hpp>
#include <rubble/collection.hpp>
#include <rubble/progress.hpp>
#include <rubble/result.hpp>
#include <vector>

namespace rubble {

struct ExportOptions {
  Progress progress{};
  bool skinned = false;  ///< For a cache as .glb: one mesh, with a joint for each piece.
  bool vat = false;      ///< For a cache: a mesh, and textures that hold its motion.
  /// For a collection: each piece moves from the middle by this share of its distance from there.
  float explode = 0;
  bool bare = false;             ///< For a collection as .glb: no levels, bonds or hulls.
  std::vector<float> step_ms{};  ///< For a cache as .html: how long each step took, to plot.
};

/// The path's extension picks the format. An option that does not apply to it is an error.
Result<void> export_collection(const Collection& collection, const std::filesystem::path& path,
                               const ExportOptions& options = {});
Result<void> export_cache(const Cache& cache, const std::filesystem::path& path,
                          const ExportOptions& options = {});

}  // namespace rubble
