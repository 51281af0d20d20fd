#include "assets.hpp"

#include <algorithm>
#include <utility>

#include "collection/scale.hpp"
#include "job.hpp"
#include "stretch.hpp"

namespace rubble::baking {
namespace {

/// Scales first: pieces stretched afterwards would have other shapes and far other strengths.
Result<Collection> fracture_source(const AssetSource& source, Vec3 scale, const JobContext& context,
                                   std::vector<std::string>& repairs) {
  Result<FractureOptions> options = load_options(source.fracture);
  if (!options) return options.error();
  Result<Mesh> mesh =
      source.shape ? to_mesh(*source.shape) : load_mesh(source.mesh, source.importing, context);
  if (!mesh) return mesh.error();
  stretch(*mesh, scale);
  stretch(*options, scale);

  FractureReport report;
  const std::string name = source.shape ? "its shape" : source.mesh.string();
  Result<Collection> collection = fracture_mesh(*mesh, name, *options, context, report);
  for (const std::string& repair : report.repairs)
    if (std::string line = at(name, {repair}).message;
        std::find(repairs.begin(), repairs.end(), line) == repairs.end())
      repairs.push_back(std::move(line));
  return collection;
}

Result<Collection> load_asset(const SceneFile::Destructible& entry, const JobContext& context,
                              std::vector<std::string>& repairs) {
  if (entry.source.collection.empty())
    return fracture_source(entry.source, entry.scale, context, repairs);
  const Result<Collection> collection = load_collection(entry.source.collection);
  return collection ? scaled(*collection, entry.scale) : collection;
}

/// Only one if it names no number, as its pattern, sites or file may then decide.
uint32_t pieces_asked_of(const AssetSource& source) {
  const FractureOptions& options = source.fracture.options;
  return options.pieces == FractureOptions{}.pieces ? 1 : options.pieces;
}

Result<void> check_piece_count(const SceneFile& scene, uint64_t count) {
  constexpr uint64_t kMost = 2'000'000;
  if (count <= kMost) return {};
  return at(scene.path.string(), {"its destructibles are over the limit of " +
                                  std::to_string(kMost) + " pieces in all"});
}

}  // namespace

Result<Assets> load_assets(const SceneFile& scene, const JobContext& context) {
  uint64_t wanted = 0, made_so_far = 0;
  for (const SceneFile::Destructible& entry : scene.destructibles)
    wanted += pieces_asked_of(entry.source);
  if (auto few = check_piece_count(scene, wanted); !few) return few.error();

  Assets assets;
  std::vector<size_t> originals;  // The first destructible of each kind.
  for (const SceneFile::Destructible& entry : scene.destructibles) {
    const auto same = std::find_if(originals.begin(), originals.end(), [&](size_t i) {
      const SceneFile::Destructible& other = scene.destructibles[i];
      return other.scale == entry.scale && other.source == entry.source;
    });
    Result<Collection> made = same == originals.end() ? load_asset(entry, context, assets.repairs)
                                                      : assets.collections[*same];
    if (!made) return at(entry.place, made.error());
    made_so_far += made->pieces().size();
    if (auto few = check_piece_count(scene, made_so_far); !few) return few.error();
    if (same == originals.end()) originals.push_back(assets.collections.size());
    assets.collections.push_back(std::move(*made));
  }
  return assets;
}

}  // namespace rubble::baking
