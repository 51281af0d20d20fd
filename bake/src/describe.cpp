#include <algorithm>
#include <rubble/cache.hpp>

#include "bake/jobs.hpp"
#include "job.hpp"

namespace rubble::baking {
namespace {

using Facts = std::vector<Fact>;

Fact count(std::string name, uint64_t number) { return {std::move(name), number}; }

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& things) {
  std::vector<std::string> names;
  names.reserve(things.size());
  for (const Named& thing : things) names.push_back(thing.name);
  return names;
}

Facts with_surface(Facts facts, const Mesh& mesh, const Bounds& bounds) {
  facts.insert(facts.end(), {{"size", bounds.size(), "m"},
                             {"center", bounds.center(), "m"},
                             count("triangles", mesh.triangles.size()),
                             count("vertices", mesh.positions.size()),
                             {"materials", names_of(mesh.materials)},
                             count("textures", mesh.textures.size()),
                             {"parts", mesh.parts}});
  return facts;
}

Result<Facts> describe_mesh(const std::filesystem::path& path, const JobContext& context) {
  const Result<Mesh> mesh = load_mesh(path, context);
  if (!mesh) return mesh.error();
  const Result<MeshDiagnosis> diagnosis = diagnose(*mesh);
  if (!diagnosis) return at(path.string(), diagnosis.error());

  Facts facts{{"type", std::string("mesh")},
              {"closed", diagnosis->closed()},
              count("open_edges", diagnosis->open_edges),
              count("non_manifold_edges", diagnosis->non_manifold_edges),
              count("misoriented_edges", diagnosis->misoriented_edges),
              count("components", diagnosis->components)};
  if (diagnosis->closed()) facts.push_back({"volume", diagnosis->volume, "m³"});
  return with_surface(std::move(facts), *mesh, bounds_of(*mesh));
}

Result<Facts> describe_collection(const std::filesystem::path& path) {
  const Result<Collection> collection = load_collection(path);
  if (!collection) return collection.error();
  return with_surface({{"type", std::string("collection")},
                       count("pieces", collection->pieces().size()),
                       count("bonds", collection->bonds().size()),
                       count("hulls", collection->data().hulls.size()),
                       {"volume", collection->volume(), "m³"}},
                      collection->data().mesh, collection->bounds());
}

Result<Facts> describe_cache(const std::filesystem::path& path) {
  const Result<Cache> cache = load_cache(path);
  if (!cache) return cache.error();
  const CacheContents& contents = cache->contents();
  return Facts{{"type", std::string("cache")},
               count("frames", cache->frame_count()),
               {"fps", contents.fps},
               {"duration", (std::max(cache->frame_count(), 1u) - 1) / contents.fps, "s"},
               count("pieces", contents.track_count() - contents.bodies.size()),
               {"destructibles", names_of(contents.destructibles)},
               {"bodies", names_of(contents.bodies)}};
}

}  // namespace

Result<Facts> describe_file(const std::filesystem::path& path, const JobContext& context) {
  return guarded(path, [&] {
    if (has_extension(path, kCollectionExtension)) return describe_collection(path);
    if (has_extension(path, kCacheExtension)) return describe_cache(path);
    return describe_mesh(path, context);
  });
}

}  // namespace rubble::baking
