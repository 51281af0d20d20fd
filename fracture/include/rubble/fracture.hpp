#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <rubble/collection.hpp>
#include <rubble/executor.hpp>
#include <rubble/mesh.hpp>
#include <rubble/progress.hpp>
#include <rubble/result.hpp>
#include <string>
#include <vector>

namespace rubble {

/// What to make. The same mesh and options always give the same collection.
struct FractureOptions {
  uint32_t pieces = 100;  ///< How many sites to spread through the solid.
  uint64_t seed = 1;
  std::vector<Vec3d> sites{};  ///< If given, used in place of `pieces` and `seed`.
};

struct FractureReport {
  bool cached = false;
  std::vector<std::string> repairs;   ///< What was done to the mesh first.
  std::vector<std::string> warnings;  ///< Such as a fracture cache that cannot be written.
  uint32_t merged_slivers = 0;
  double repair_ms = 0, sites_ms = 0, cut_ms = 0, hulls_ms = 0;
};

/// How to run. Nothing here changes the result.
struct FractureContext {
  std::shared_ptr<Executor> executor{};  ///< Null for the calling thread alone.
  std::filesystem::path cache_folder{};  ///< Of the fracture cache; empty for none.
  Progress progress{};
  FractureReport* report = nullptr;  ///< Filled in, if set.
};

/// Cuts a closed mesh along the Voronoi cells of some sites.
Result<Collection> fracture(const Mesh& mesh, const FractureOptions& options = {},
                            const FractureContext& context = {});

/// Reads a text file with "x y z" on each line.
Result<std::vector<Vec3d>> load_sites(const std::filesystem::path& path);

/// $RUBBLE_CACHE_DIR, else "rubble" in $XDG_CACHE_HOME or ~/.cache; empty if there is no home.
std::filesystem::path default_fracture_cache_folder();

/// What `fracture` would find in a mesh. Vertices at the same position count as one.
struct MeshDiagnosis {
  uint32_t open_edges = 0;
  uint32_t non_manifold_edges = 0;
  uint32_t misoriented_edges = 0;
  uint32_t components = 0;
  double volume = 0;  ///< m³; means something only when the mesh is closed.

  bool closed() const { return open_edges == 0 && misoriented_edges == 0; }
};

Result<MeshDiagnosis> diagnose(const Mesh& mesh);

}  // namespace rubble
