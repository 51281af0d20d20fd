#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <rubble/collection.hpp>
#include <rubble/executor.hpp>
#include <rubble/mesh.hpp>
#include <rubble/pattern.hpp>
#include <rubble/progress.hpp>
#include <rubble/result.hpp>
#include <span>
#include <string>
#include <vector>

namespace rubble {

/// How cut faces look.
struct Interior {
  std::optional<Color> color{};  ///< Tints the texture. Unset, grey, or white under a texture.
  Texture texture{};             ///< None if it has no bytes.
  float texture_size = 1;        ///< How far the image reaches before it repeats; m.
  bool operator==(const Interior&) const = default;
};

/// What to make. The same mesh and options always give the same collection.
struct FractureOptions {
  uint32_t pieces = 100;  ///< Separate parts and islands may force more.
  uint64_t seed = 1;
  std::vector<Vec3d> sites{};  ///< If given, their Voronoi cells are the pieces.
  Pattern pattern{};
  float roughness = 0;  ///< Of cut faces, from 0 for flat to 1.
  Interior interior{};
  uint32_t levels = 1;  ///< The pieces are one level; each further one groups the last into chunks.

  bool strict = false;  ///< Refuses a mesh that needs repair.
  /// The wall of each sheet; m. If set, every open surface whose back shows is a shell with it.
  std::optional<float> thickness{};

  /// How far a collision hull may stand off its piece, as a share of the mesh's diagonal.
  float hull_tolerance = 0.01f;
  uint32_t hull_vertices = 32;  ///< The most in one hull.

  bool operator==(const FractureOptions&) const = default;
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
  FractureReport* report = nullptr;          ///< Filled in, if set.
  uint64_t cache_limit = uint64_t(2) << 30;  ///< Beyond it, the least recently used go; bytes.
};

/// Repairs a mesh as far as it needs, and cuts it into pieces.
Result<Collection> fracture(const Mesh& mesh, const FractureOptions& options = {},
                            const FractureContext& context = {});

/// Cuts each chosen piece again, into `options.pieces`. Every piece keeps its id, a chosen one for
/// its largest fragment, and the other fragments follow them.
Result<Collection> refracture(const Collection& collection, std::span<const uint32_t> chosen,
                              const FractureOptions& options = {},
                              const FractureContext& context = {});

/// Reads a text file with "x y z" on each line.
Result<std::vector<Vec3d>> load_sites(const std::filesystem::path& path);

/// $RUBBLE_CACHE_DIR, else "rubble" in $XDG_CACHE_HOME or ~/.cache; empty if there is no home.
std::filesystem::path default_fracture_cache_folder();

struct FractureCacheSize {
  uint64_t entries = 0, bytes = 0;
};

/// A folder that is not there is empty.
Result<FractureCacheSize> measure_fracture_cache(const std::filesystem::path& folder);

/// Removes the least recently used entries until at most `keep` bytes are left, and returns what it
/// removed. It touches no other file, and is safe while other processes use the folder.
Result<FractureCacheSize> clear_fracture_cache(const std::filesystem::path& folder,
                                               uint64_t keep = 0);

/// What `fracture` would find in a mesh. Vertices at the same position count as one.
struct MeshDiagnosis {
  uint32_t open_edges = 0;
  uint32_t non_manifold_edges = 0;
  uint32_t misoriented_edges = 0;
  uint32_t components = 0;
  std::vector<std::string> repairs;  ///< What it would do first, with the default options.
  double volume = 0;                 ///< m³; means something only when the mesh is closed.

  bool closed() const { return open_edges == 0 && misoriented_edges == 0; }
};

Result<MeshDiagnosis> diagnose(const Mesh& mesh);

}  // namespace rubble
