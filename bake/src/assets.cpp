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

Result<Collection> load_scaled(const std::filesystem::path& path, Vec3 scale) {
  const Result<Collection> collection = load_collection(path);
  return collection ? scaled(*collection, scale) : collection;
}

}  // namespace

Result<Assets> load_assets(const SceneFile& scene, const JobContext& context) {
  Assets assets;
  std::vector<size_t> originals;  // The first destructible of each kind.
  for (const SceneFile::Destructible& entry : scene.destructibles) {
    const auto same = std::find_if(originals.begin(), originals.end(), [&](size_t i) {
      const SceneFile::Destructible& other = scene.destructibles[i];
      return other.scale == entry.scale && other.source == entry.source;
    });
    if (same != originals.end()) {
      assets.collections.push_back(assets.collections[*same]);
      continue;
    }
    Result<Collection> made =
        entry.source.collection.empty()
            ? fracture_source(entry.source, entry.scale, context, assets.repairs)
            : load_scaled(entry.source.collection, entry.scale);
    if (!made) return at(entry.place, made.error());
    originals.push_back(assets.collections.size());
    assets.collections.push_back(std::move(*made));
  }
  return assets;
}

}  // namespace rubble::baking
