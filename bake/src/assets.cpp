#include "assets.hpp"

#include <algorithm>
#include <utility>

#include "collection/scale.hpp"
#include "job.hpp"

namespace rubble::baking {
namespace {

constexpr Vec3 kUnscaled{1, 1, 1};

Result<Collection> load_source(const AssetSource& source, const JobContext& context) {
  if (!source.collection.empty()) return load_collection(source.collection);
  const Result<Mesh> mesh = source.shape ? to_mesh(*source.shape) : load_mesh(source.mesh, context);
  if (!mesh) return mesh.error();
  FractureReport report;
  const std::string name = source.shape ? "its shape" : source.mesh.string();
  return fracture_mesh(*mesh, name, source.fracture, context, report);
}

class Library {
 public:
  Result<Collection> get(const AssetSource& source, Vec3 scale, const JobContext& context) {
    const auto known = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
      return entry.scale == scale && *entry.source == source;
    });
    if (known != entries_.end()) return known->collection;

    Result<Collection> made =
        scale == kUnscaled ? load_source(source, context) : get(source, kUnscaled, context);
    if (made && scale != kUnscaled) made = scaled(*made, scale);
    if (made) entries_.push_back({&source, scale, *made});
    return made;
  }

 private:
  struct Entry {
    const AssetSource* source;
    Vec3 scale;
    Collection collection;
  };
  std::vector<Entry> entries_;
};

}  // namespace

Result<std::vector<Collection>> load_assets(const SceneFile& scene, const JobContext& context) {
  Library library;
  std::vector<Collection> assets;
  for (const SceneFile::Destructible& entry : scene.destructibles) {
    Result<Collection> collection = library.get(entry.source, entry.scale, context);
    if (!collection) return at(entry.place, collection.error());
    assets.push_back(std::move(*collection));
  }
  return assets;
}

}  // namespace rubble::baking
